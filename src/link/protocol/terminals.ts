/** The operations on terminals, which only sh has. */
import type { TerminalSize } from '../dialect.ts'
import { noResult, type Request } from './request.ts'

export interface InFront {
  group: number
  /** `/proc/<pid>/syscall`, where that can be read. */
  call: string
}

/** Each process of the session that is in its foreground group. */
export function foreground(session: number): Request<InFront[]> {
  return {
    operation: 'foreground',
    args: { session },
    repeatable: true,
    // A line for each process: its PID, its group, the foreground group, and its system call.
    read: (reply) =>
      Array.from(reply.text().matchAll(/^\d+ (\d+) \1 (.*)$/gm), ([, group, call = '']) => ({
        group: Number(group),
        call,
      })),
  }
}

/** The signal's name has no `SIG`. */
export function signalGroup(signal: string, group: number): Request {
  return { operation: 'signal_group', args: { signal, group }, inLane: true, read: noResult }
}

export function resize(device: string, { rows, cols }: TerminalSize): Request {
  return { operation: 'resize', args: { device, rows, cols }, repeatable: true, read: noResult }
}
