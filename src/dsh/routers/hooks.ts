/** dsh's hook plugins run their commands through `ctx.shell`, and so on the session's machine. */
import type { Context } from '@deepseek-ai/cordis'
import type { Callers } from '../callers.ts'
import type { Workspace } from '../workspace.ts'
import { surround } from './intercept.ts'
import { trustingTheMachine } from './outcomes.ts'

const TRANSCRIPT = /(?<="transcript_path":)"(?:[^"\\]|\\.)*"/

/**
 * A session's first hook runs before any turn, and only its `workdir` names the anchor. Alone,
 * `confine` would wrap it in the hub's sandbox, for the hub's folder.
 */
export function followHooks(ctx: Context, callers: Callers): void {
  surround(ctx, 'shell', ([request], call) =>
    callers.duringRequest((request as { workdir?: string } | undefined)?.workdir, () =>
      trustingTheMachine(call),
    ),
  )
}

/** A hook reads its event as JSON on stdin. The session's log is on the hub, so it gets none. */
export function eventOnMachine(stdin: string, { anchor, path }: Workspace): string {
  const cwd = `"cwd":${JSON.stringify(anchor)}`
  if (!stdin.includes(cwd)) return stdin
  return stdin.replace(cwd, () => `"cwd":${JSON.stringify(path)}`).replace(TRANSCRIPT, '""')
}
