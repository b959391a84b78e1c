import { setMaxListeners } from 'node:events'
import { CodedError, faultOf } from '../coded-error.ts'
import { unlessAborted } from '../link/waiting.ts'
import { mapLimited } from '../map-limited.ts'
import { succeeded, type ExecResult } from './results.ts'
import type { CommandSpec, ExecTarget, RunningCommand } from './target.ts'

export type ExecErrorCode = 'exec-empty' | 'exec-nul' | 'exec-not-reached' | 'exec-unconfirmed'

export interface ExecOptions {
  /** For each machine, from when its turn comes. It includes connecting. */
  timeoutMs: number | undefined
  /** For each stream of each machine. */
  maxBytes: number
  /** Every machine gets all of it. */
  input?: Buffer | undefined
  /** How many machines work at a time. All of them unless given. */
  parallel?: number | undefined
  /** After a failure, those at work finish and no other starts. */
  failFast?: boolean | undefined
  onResult?: ((result: ExecResult) => void) | undefined
  /** Ends the commands. Their results then say so, and hold the output so far. */
  signal?: AbortSignal | undefined
}

const GRACE_MS = 1000
/** A machine that has not confirmed the end of a command by then is no longer waited for. */
const GIVE_UP_MS = GRACE_MS + 2000

const NO_RESULT = {
  exitCode: null,
  timedOut: false,
  interrupted: false,
  skipped: false,
  stdout: '',
  stderr: '',
  truncated: false,
}

/** Runs one command on every target. A machine's failure is its result, and holds up no other. */
export async function execOnAll(
  targets: ExecTarget[],
  command: string,
  options: ExecOptions,
): Promise<ExecResult[]> {
  checkCommandLine(command)
  const { parallel = targets.length, failFast, signal, onResult } = options
  if (signal) setMaxListeners(0, signal)
  let halted = false
  return mapLimited(targets, parallel, async (target) => {
    const result =
      halted || signal?.aborted
        ? { machine: target.name, ...NO_RESULT, skipped: true }
        : await execOn(target, command, options)
    if (failFast && !succeeded(result)) halted = true
    onResult?.(result)
    return result
  })
}

export function checkCommandLine(command: string): void {
  if (command.trim() === '') throw new CodedError('exec-empty', 'The command is empty.')
  if (command.includes('\0'))
    throw new CodedError('exec-nul', 'A command cannot hold a NUL character.')
}

async function execOn(
  target: ExecTarget,
  command: string,
  { timeoutMs, maxBytes, input, signal }: ExecOptions,
): Promise<ExecResult> {
  const machine = target.name
  const limit = new Limit(timeoutMs, signal)
  const stdin = input?.length ? { data: input } : 'ignore'
  const spec: CommandSpec = {
    stdio: { stdin, stdout: { maxBytes }, stderr: { maxBytes } },
    graceMs: GRACE_MS,
    signal: limit.reached,
  }
  let running: RunningCommand | undefined
  let ending: Pick<ExecResult, 'exitCode' | 'signal' | 'fault'>
  try {
    running = await unlessAborted(target.start(command, spec), limit.givenUp)
    const outcome = await unlessAborted(running.done, limit.givenUp)
    ending = { exitCode: outcome.exitCode, ...(outcome.signal && { signal: outcome.signal }) }
  } catch (error) {
    const silent = running ? limit.givenUp.aborted : limit.reached.aborted
    ending = { exitCode: null, fault: faultOf(silent ? silence(machine, running) : error) }
  }
  limit.release()
  const hadFinished = !ending.fault && running?.stopped === false
  const cutShortBy: unknown = hadFinished ? undefined : limit.reached.reason
  const stdout = running?.collected.stdout?.readFrom(0)
  const stderr = running?.collected.stderr?.readFrom(0)
  return {
    machine,
    ...NO_RESULT,
    ...ending,
    timedOut: cutShortBy === 'timed-out',
    interrupted: cutShortBy === 'interrupted',
    stdout: stdout?.text ?? '',
    stderr: stderr?.text ?? '',
    truncated: Boolean(stdout?.lossy || stderr?.lossy),
  }
}

function silence(machine: string, running: RunningCommand | undefined): CodedError<ExecErrorCode> {
  const values = { machine }
  return running
    ? new CodedError(
        'exec-unconfirmed',
        'It stopped answering, so the command may still be running.',
        { values },
      )
    : new CodedError('exec-not-reached', 'It had not answered yet, so nothing ran.', { values })
}

/** What ends one machine's command early: its time limit, or a person. */
class Limit {
  readonly #reached = new AbortController()
  readonly #givenUp = new AbortController()
  readonly #released = new AbortController()
  readonly reached: AbortSignal = this.#reached.signal
  readonly givenUp: AbortSignal = this.#givenUp.signal
  #timer: NodeJS.Timeout | undefined

  constructor(timeoutMs: number | undefined, stop: AbortSignal | undefined) {
    if (timeoutMs !== undefined) this.#timer = setTimeout(() => this.#reach('timed-out'), timeoutMs)
    const { signal } = this.#released
    stop?.addEventListener('abort', () => this.#reach('interrupted'), { signal })
  }

  release(): void {
    clearTimeout(this.#timer)
    this.#released.abort()
  }

  #reach(reason: 'timed-out' | 'interrupted'): void {
    this.release()
    this.#reached.abort(reason)
    this.#timer = setTimeout(() => this.#givenUp.abort(), GIVE_UP_MS)
  }
}
