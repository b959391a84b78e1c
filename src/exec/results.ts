import type { Fault } from '../coded-error.ts'

export interface ExecResult {
  machine: string
  /** Null if it was killed, never ran, or was lost sight of. */
  exitCode: number | null
  signal?: string
  timedOut: boolean
  /** A person stopped it. */
  interrupted: boolean
  /** Its turn in a rolling run never came. */
  skipped: boolean
  /** Why the command could not be run or followed. */
  fault?: Fault
  /** The end of each stream. */
  stdout: string
  stderr: string
  truncated: boolean
}

export function succeeded({ exitCode, timedOut, interrupted }: ExecResult): boolean {
  return exitCode === 0 && !timedOut && !interrupted
}

/** How a command ended, in a few words. */
export function statusOf(result: ExecResult): string {
  const { exitCode, signal, timedOut, interrupted, skipped, fault } = result
  if (skipped) return 'not started'
  if (fault) return `${interrupted ? 'interrupted' : 'failed'}: ${fault.message}`
  if (interrupted) return 'interrupted'
  if (timedOut) return 'timed out'
  return signal ? `killed by ${signal}` : `exit ${exitCode}`
}

/** Puts machines with the same ending and output together, the largest group first. */
export function groupResults(results: ExecResult[]): { machines: string[]; result: ExecResult }[] {
  const groups = Map.groupBy(results, (result) =>
    JSON.stringify([statusOf(result), result.stdout, result.stderr, result.truncated]),
  )
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => ({ machines: group.map(({ machine }) => machine), result: group[0]! }))
}
