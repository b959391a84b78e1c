/** What is known of a job, and how it is told. The browser uses this too. */

/** `ended` is all that can be known of one that was not a kept job. */
export type JobState = 'running' | 'exited' | 'stopped' | 'ended' | 'interrupted' | 'unreadable'

export interface KeptJob {
  name: string
  /** `left`: by a finished command, with nohup or setsid. `orphaned`: by a dsh that has gone. */
  origin: 'kept' | 'left' | 'orphaned'
  command: string
  cwd: string
  /** dsh's permission mode, if an agent started it. */
  mode?: string
  state: JobState
  /** In milliseconds, by the machine's clock. */
  startedAt: number
  endedAt?: number
  exitCode?: number
  /** Where one that is not a kept job writes. */
  logFiles?: string[]
  /** The disk was full for a time, so the log has holes. */
  lostOutput?: true
}

export interface LogPiece {
  job: KeptJob
  bytes: Uint8Array
  /** Where `bytes` begin in all that the job has printed. What was asked for may be gone. */
  start: number
  /** How much the job has printed. */
  total: number
}

export type JobErrorCode =
  | 'job-bad-name'
  | 'job-command-too-long'
  | 'job-missing'
  | 'job-running'
  | 'job-unsupported'
  | 'job-failed'

export function stateOf({ state, exitCode }: KeptJob): string {
  if (state === 'unreadable') return 'unreadable record'
  return state === 'exited' ? `exit ${exitCode}` : state
}

/** How long it has run, or ran. */
function durationOf({ state, startedAt, endedAt }: KeptJob): string | undefined {
  const end = state === 'running' ? Date.now() : endedAt
  return end === undefined ? undefined : roughly(end - startedAt)
}

export function roughly(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 120) return `${seconds} s`
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`
  return seconds < 172_800
    ? `${Math.round(seconds / 3600)} h`
    : `${Math.round(seconds / 86_400)} days`
}

/** Leaves of each progress bar only its last drawing. */
export function collapseRedraws(text: string): string {
  return text
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
}

/** The command on one line, for a list. */
export function shortCommand({ command }: Pick<KeptJob, 'command'>): string {
  const line = command.trim().replaceAll(/\s+/g, ' ')
  return line.length > 80 ? `${line.slice(0, 79).toWellFormed()}…` : line
}

/** Its state, with how long it has run or ran. */
export function progressOf(job: KeptJob): string {
  const duration = durationOf(job)
  if (duration === undefined) return stateOf(job)
  return `${stateOf(job)} ${job.state === 'running' ? 'for' : 'after'} ${duration}`
}

export function describeJob(machine: string, job: KeptJob): string {
  return `${machine}:${job.name} (${progressOf(job)}): ${shortCommand(job)}`
}

/** A name can be used again. The start of a stray is only estimated, but its name is its own. */
export function identityOf({ name, origin, startedAt }: KeptJob): string {
  return origin === 'kept' ? `${name} ${startedAt}` : name
}
