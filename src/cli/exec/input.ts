import { once } from 'node:events'
import { PassThrough } from 'node:stream'
import type { ExecTarget } from '../../exec/target.ts'
import { settlesWithin, unlessAborted } from '../../link/waiting.ts'
import { readAtMost } from '../../read-at-most.ts'

export const MAX_INPUT_MIB = 32
/** Programs that start us often leave a pipe open that they never write to. */
const SILENT_PIPE_MS = 250

/** A `silent` pipe has neither begun nor ended, and may never do either. */
export type InputState = 'none' | 'begun' | 'silent'

export async function inputState(): Promise<InputState> {
  if (process.stdin.isTTY) return 'none'
  if (!(await settlesWithin(once(process.stdin, 'readable'), SILENT_PIPE_MS))) return 'silent'
  return process.stdin.readableLength > 0 ? 'begun' : 'none'
}

export async function wholeInput(signal: AbortSignal): Promise<Buffer> {
  const input = await unlessAborted(readAtMost(process.stdin, MAX_INPUT_MIB << 20), signal)
  if (input) return input
  throw new Error(
    `The input is over ${MAX_INPUT_MIB} MiB, so nothing was run. Send it with farhand cp, or to one machine at a time.`,
  )
}

/** Passes the input on as it comes, at the pace of the slowest of the targets that are fed. */
export function fed(target: ExecTarget): ExecTarget {
  // Joined before any target starts, so that none misses the beginning.
  const share = process.stdin.setMaxListeners(0).pipe(new PassThrough())
  const leave = (): void => void process.stdin.unpipe(share)
  return {
    name: target.name,
    async start(command, spec) {
      try {
        const stdio = { ...spec.stdio, stdin: 'pipe' } as const
        const running = await target.start(command, { ...spec, stdio })
        // The command may end without reading its input.
        share.pipe(running.stdin!).on('error', leave).on('close', leave)
        running.done.then(leave, leave)
        return running
      } catch (error) {
        leave()
        throw error
      }
    },
  }
}
