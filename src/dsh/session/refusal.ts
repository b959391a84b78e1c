import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
// Not by name: the guard must load even in a dsh that has renamed its exports.
import * as llm from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-tools'

/**
 * End a session's turn, and fail its tool calls, while `reasonOf` gives a reason. The turn ends as
 * the model would be asked: any earlier, a later dsh has not logged the user's prompt, and loses it
 * (packages/core/agent-loop/src/agent.ts at 02a1e013).
 */
export function refuseTurns(ctx: Context, reasonOf: (agent: Agent) => string | undefined): void {
  const check = <T>(agent: Agent | undefined, next: () => T): T => {
    const reason = agent && reasonOf(agent)
    if (reason === undefined) return next()
    throw new llm.LlmError(reason, 'REMOTE_WORKSPACE')
  }
  ctx.on(
    'llm/stream',
    // A request with a purpose, such as a title, calls no tool.
    ({ sessionId, purpose }, next) =>
      sessionId && !purpose ? check(ctx.get('agents')?.get(sessionId), next) : next(),
    { prepend: true },
  )
  ctx.on('tools/execute', ({ agent }, next) => check(agent, next), { prepend: true })
}
