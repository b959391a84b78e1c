/** dsh picks its shell tool by the hub's OS. A remote session needs the one for its machine's. */
import type { Plugin } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-tools'
import type { Facts } from '../../link/facts.ts'

const SHELLS = {
  posix: { tool: 'bash', other: 'pwsh' },
  windows: { tool: 'pwsh', other: 'bash' },
}

/** What dsh's base bundle gives the bash executor. */
const TIMEOUT_MS = 60_000

/** Swap the tool for this agent alone, if it has the wrong one. True if the prompt is now out of date. */
export async function fitShellTool(agent: Agent, { platform }: Facts): Promise<boolean> {
  const { tool, other } = SHELLS[platform]
  const tools = agent.ctx.get('tools')
  if (!tools?.get(other, agent) || tools.get(tool, agent)) return false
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
  return true
}
