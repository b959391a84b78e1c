/** The part of `farhand run` that happens inside dsh, where the machine's one connection is. */
import { isatty } from 'node:tty'
import type { Context } from '@deepseek-ai/cordis'
import type { Machine } from '../../machines/machine.ts'
import type { Hub } from '../hub.ts'
import { tellSessionId } from '../later/session-id.ts'
import { printLine } from '../start-up.ts'
import { settleSandbox } from './consent.ts'
import { readInput } from './input.ts'
import type { RunOptions } from './options.ts'
import { setPermissionMode } from './permission-mode.ts'

export async function prepareRun(
  ctx: Context,
  hub: Hub,
  machine: Machine,
  { input, permissionMode, folders }: RunOptions,
): Promise<void> {
  // The first agent is the task's. Subagents take after it.
  ctx.once('agent/created', ({ agent }) => {
    if (permissionMode !== undefined) setPermissionMode(ctx, agent, permissionMode)
    tellSessionId(ctx, agent)
  })
  if (folders.length > 0) {
    await hub.machines.resolve(machine.name, { writable: [...machine.writable, ...folders] })
  }
  const mode = permissionMode ?? process.env['DSH_PERMISSION_MODE']
  if (mode !== 'danger-full-access' && isatty(2)) askAboutSandbox(ctx, hub, machine.id)
  const text = await readInput(input)
  if (text === undefined) return
  const notices = [
    {
      summary: 'Piped input',
      text: `The user piped this in with the task:\n<stdin>\n${text.trimEnd()}\n</stdin>`,
    },
  ]
  hub.onArrival.push(async () => notices.pop())
}

/** Found out and asked while the model thinks, so that it costs other runs nothing. */
function askAboutSandbox(ctx: Context, hub: Hub, machineId: string): void {
  const ended = new AbortController()
  hub.beforeClose.push(async () => ended.abort())
  let settled: Promise<void> | undefined
  ctx.on('llm/stream', (_, next) => {
    settled ??= settleSandbox(hub, hub.machines.get(machineId), ended.signal).catch((error) => {
      if (!ended.signal.aborted) printLine(error)
    })
    return next()
  })
  ctx.on('tools/pre-execute', async (_, next) => {
    await settled
    return next()
  })
}
