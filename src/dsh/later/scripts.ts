/**
 * A later dsh runs the JavaScript of `run_code` and of workflows in a process of its own Node,
 * started through `ctx.subprocess`. The machine has neither that Node nor dsh, so this one process
 * stays on the hub. The tools that the script calls are routed like any.
 *
 * dsh: packages/ptc-runtime/ptc-runtime-node/src/index.ts at 010b6884
 */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SandboxPolicy, SandboxProvider } from '@deepseek-ai/dsh-sandbox'
import type { Callers } from '../callers.ts'
import { surround } from '../routers/intercept.ts'

const running = new AsyncLocalStorage<Agent>()

export function followScripts(ctx: Context, callers: Callers): void {
  surround(ctx, 'ptcRuntime', (_, call) => {
    const agent = callers.initiator()
    return agent && callers.workspaceOf(agent) ? running.run(agent, call) : call()
  })
}

/** Not so for a subagent that the script has started. */
export function inScriptRuntime(callers: Callers): boolean {
  const agent = running.getStore()
  return agent !== undefined && agent === callers.initiator()
}

/** Whether the first argument of `resolveExecutable`, `confine` or `spawn` is that process's. */
export function startsScript(callers: Callers, subject: unknown): boolean {
  if (!inScriptRuntime(callers)) return false
  const { argv, stdio } = Object(subject) as { argv?: string[]; stdio?: { control?: string } }
  if (argv) return stdio?.control === 'pipe' && argv.includes(process.execPath)
  return [subject].flat()[0] === process.execPath
}

/** The script's folder is the anchor, where a file that it wrote would be lost to the workspace. */
export function readOnly(stock: SandboxProvider): Pick<SandboxProvider, 'confine'> {
  return {
    confine: (argv: readonly string[], policy: SandboxPolicy, ...rest: []) =>
      stock.confine(argv, { ...policy, mode: 'read-only' }, ...rest),
  }
}
