/** The operation that finds what commands have left behind. Only sh with a /proc finds any. */
import type { Reply } from '../frames.ts'
import type { Request } from './request.ts'

export interface MarkedProcess {
  /** The path of its command's records, less the ending. */
  record: string
  /** Its command still runs, but the hub that started it has no lane here. */
  isOrphaned: boolean
  pid: number
  /** With the PID, what `signalTree` knows it by. */
  start: string
  startedAt: number
  argv: string[]
  cwd: string
  /** Where its stdout and stderr lead. */
  outputs: string[]
}

/** Linux counts a process's start in hundredths of a second, whatever its own clock rate. */
const TICK_MS = 10

/** The processes of this account's commands that no hub follows any more. */
export function strays(): Request<MarkedProcess[]> {
  return { operation: 'strays', args: {}, repeatable: true, path: '/proc', read: readProcesses }
}

function readProcesses(reply: Reply): MarkedProcess[] {
  const bootedAt = Date.now() - 1000 * Number.parseFloat(reply.text())
  const processes: MarkedProcess[] = []
  for (let record; (record = reply.text()) !== '';) {
    const [isOrphaned, pid, start] = [reply.text() !== '', Number(reply.text()), reply.text()]
    const argv = reply.bytes().toString().split('\0').slice(0, -1)
    const [cwd = '', ...outputs] = reply.text().trimEnd().split('\n')
    const startedAt = Math.round(bootedAt + TICK_MS * Number(start))
    processes.push({ record, isOrphaned, pid, start, startedAt, argv, cwd, outputs })
  }
  return processes
}
