/**
 * A later dsh can go on with a headless session, given its id, but prints that only with --json.
 *
 * dsh: packages/bundle/headless/src/startup.ts at 9374e40d
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { printLine } from '../start-up.ts'

export function tellSessionId(ctx: Context, { id }: Agent): void {
  const options = (ctx.get('headlessStartup') ?? {}) as { sessionId?: string }
  if ('sessionId' in options && options.sessionId === undefined) {
    printLine(`To go on with this session later, add --session-id ${id}`)
  }
}
