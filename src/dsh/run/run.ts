/** The part of `farhand run` that happens inside dsh, where the machine's one connection is. */
import type { Context } from '@deepseek-ai/cordis'
import type { Machine } from '../../machines/machine.ts'
import type { Hub } from '../hub.ts'
import { tellSessionId } from '../later/session-id.ts'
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
