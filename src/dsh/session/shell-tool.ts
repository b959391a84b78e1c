/** dsh picks its shell tool by the hub's OS. A remote session needs the one for its machine's. */
import type { Context, Plugin } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-tools'
import type { Callers } from '../callers.ts'
import { surround } from '../routers/intercept.ts'
import type { Workspace } from '../workspace.ts'

/** What dsh's base bundle gives the bash executor. */
const TIMEOUT_MS = 60_000

/**
 * The calls in which dsh settles a step's tools, before any listener runs. Only 0.2.1 to 0.2.3-alpha.2
 * have the first (docs/upgrade-guide/v0.2.1-rc.2/conditional-tools/guide.md at d8a48078).
 */
const SETTLING = { tools: 'resolve', systemPrompt: 'assemble' }

export function fitShellTools(ctx: Context, callers: Callers): void {
  const fitFirst = ([step]: unknown[], settle: () => unknown): unknown => {
    const agent = (step as { agent?: Agent } | undefined)?.agent
    const workspace = callers.workspaceOf(agent)
    return agent && workspace ? fitShellTool(agent, workspace).then(settle) : settle()
  }
  for (const [service, method] of Object.entries(SETTLING)) surround(ctx, service, fitFirst, method)

  // After those, `schemas` is gone too and no call comes first, but dsh waits for this listener
  // (docs/upgrade-guide/v0.2.3-alpha.2/tool-registry-roots/guide.md at 74cf97c2).
  ctx.on('agent/created', (created) => {
    if (ctx.get('tools')?.schemas === undefined) return fitFirst([created], () => undefined)
    return undefined
  })
}

/** Swap the tool for this agent alone, if it has the wrong one. */
async function fitShellTool(agent: Agent, workspace: Workspace): Promise<void> {
  const [tool, other] = isWindows(workspace) ? ['pwsh', 'bash'] : ['bash', 'pwsh']
  const tools = agent.ctx.get('tools')
  if (!tools?.get(other, agent) || tools.get(tool, agent)) return
  const [executor, toolPlugin] = (await Promise.all([
    import(`@deepseek-ai/dsh-${tool}-sandbox`),
    import(`@deepseek-ai/dsh-tool-${tool}`),
  ])) as [{ default: Plugin }, Plugin]
  // The hub's executor holds both the `shell` service and its page in Settings.
  const realm = agent.ctx.isolate('shell').isolate('settings')
  await realm.plugin(executor.default, { timeoutMs: TIMEOUT_MS })
  await realm.plugin(toolPlugin, {})
  tools.restrict({ deny: [other] })
  agent.ctx.get('systemPrompt')?.section({ name: `tool:${other}`, order: 0, text: '' })
}

/** Known without a connection, so that a machine which is out of reach gets the right tool too. */
function isWindows({ rules, machine }: Workspace): boolean {
  return rules.sep === '\\' || machine?.platform === 'windows'
}
