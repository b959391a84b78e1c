import { randomBytes } from 'node:crypto'
import { CodedError, type FaultValues } from '../coded-error.ts'
import { checkCommandLine } from '../exec/exec.ts'
import type { Facts } from '../link/facts.ts'
import { unlessAborted } from '../link/waiting.ts'
import { PLAIN_NAME, PLAIN_NAME_RULE } from '../plain-name.ts'
import { lastLine } from '../printable.ts'
import type { Policy } from '../world/policy.ts'
import type { RunResult } from '../world/processes.ts'
import type { World } from '../world/world.ts'
import type { JobErrorCode, KeptJob, LogPiece } from './job.ts'
import { callOf, type JobOperation } from './posix/call.ts'
import { describe, readJob, readJobs, readLog } from './records.ts'
import { isStrayName, strayAsJob, strayIdOf } from './strays.ts'

export interface JobRequest {
  name: string
  command: string
  cwd: string
  policy?: Policy | undefined
  withholdsNothing?: boolean
}

/** Time for a training run to write a checkpoint between TERM and KILL. */
export const STOP_GRACE_SECONDS = 30
export const MAX_LOG_PIECE_BYTES: number = 1 << 20
const MAX_COMMAND_BYTES = 64 * 1024
/** Exit statuses of records.sh. */
const [TAKEN, MISSING] = [3, 4]

/** One machine's kept jobs. Their records are there, so every hub sees the same. */
export class KeptJobs {
  readonly #world: World
  readonly #signal: AbortSignal | undefined
  #inBackground = false
  #lastStray: KeptJob | undefined

  /** The signal ends the asking, and never a job. */
  constructor(world: World, signal?: AbortSignal) {
    this.#world = world
    this.#signal = signal
  }

  /** For polls, which must not undo a person's Disconnect. */
  static inBackground(world: World): KeptJobs {
    const jobs = new KeptJobs(world)
    jobs.#inBackground = true
    return jobs
  }

  async start({ name: typed, command, ...setting }: JobRequest): Promise<KeptJob> {
    checkCommandLine(command)
    const name = parseJobName(typed)
    if (isStrayName(name))
      throw jobError('job-bad-name', `${name} is a name for what a command leaves running.`, {
        name,
      })
    const { cwd, policy } = setting
    const description = describe({ command, cwd, ...(policy && { mode: policy.mode }) })
    if (Buffer.byteLength(description) > MAX_COMMAND_BYTES) {
      throw jobError('job-command-too-long', 'The command is over 64 KiB: put it in a script.', {})
    }
    const { argv, env } = callOf(await this.#facts(), 'start', [name, description])
    const result = await this.#world.processes.run(['bash', '-c', command], {
      outside: argv,
      // Python would otherwise hold its output back, since the log is no terminal.
      env: { ...env, PYTHONUNBUFFERED: '1' },
      ...setting,
      signal: this.#signal,
    })
    if (result.exitCode !== 0) this.#signal?.throwIfAborted()
    return readJobs(this.#outputOf(result, name))[0]!
  }

  /** The newest first, with what ordinary commands have left running. */
  async list(): Promise<KeptJob[]> {
    if (!canKeepJobs(await this.#world.connect(this.#signal))) return []
    const [records, strays] = await Promise.all([this.#call('list'), this.#strays()])
    return [...readJobs(records), ...strays].sort((a, b) => b.startedAt - a.startedAt)
  }

  /** Up to `length` bytes from an offset. A negative offset counts from the end. */
  async log(typed: string, from: number, length: number = MAX_LOG_PIECE_BYTES): Promise<LogPiece> {
    const name = parseJobName(typed)
    if (isStrayName(name)) {
      const job = await this.#stray(name)
      const files = length === 0 ? [] : (job.logFiles ?? [])
      return { job, ...readLog(await this.#call('file', from, length, ...files), from) }
    }
    const output = await this.#call('log', name, from, length)
    const lineEnd = output.indexOf('\n')
    const job = readJob(output.toString('utf8', 0, lineEnd))
    return { job, ...readLog(output.subarray(lineEnd + 1), from) }
  }

  /** Sends TERM to all its processes, and KILL to those that outlast the grace. */
  async stop(typed: string, graceSeconds: number = STOP_GRACE_SECONDS): Promise<KeptJob> {
    const name = parseJobName(typed)
    if (!isStrayName(name))
      return readJobs(await this.#call('stop', name, Math.ceil(graceSeconds)))[0]!
    await this.#stray(name)
    await unlessAborted(this.#world.strays.stop(strayIdOf(name), graceSeconds * 1000), this.#signal)
    const job = await this.#stray(name)
    return job.state === 'ended' ? { ...job, state: 'stopped' } : job
  }

  /** Deletes the record and the log of a job that has ended. */
  async remove(typed: string): Promise<void> {
    const name = parseJobName(typed)
    if (isStrayName(name) && (await this.#stray(name))) throw this.#stillRunning(name)
    await this.#call('remove', name)
  }

  async #strays(): Promise<KeptJob[]> {
    return (await this.#world.strays.list(this.#signal)).map(strayAsJob)
  }

  /** A stray has no record, so once it has gone, all that is known is how it was last seen. */
  async #stray(name: string): Promise<KeptJob> {
    const running = (await this.#strays()).find((job) => job.name === name)
    if (running) this.#lastStray = running
    if (this.#lastStray?.name !== name) throw this.#missing(name)
    return running ?? { ...this.#lastStray, state: 'ended' }
  }

  async #call(operation: JobOperation, ...args: (string | number)[]): Promise<Buffer> {
    const { argv, env } = callOf(await this.#facts(), operation, args.map(String))
    const options = { env, signal: this.#signal, inBackground: this.#inBackground }
    const result = await this.#world.bare.run(argv, options)
    this.#signal?.throwIfAborted()
    return this.#outputOf(result, String(args[0]))
  }

  async #facts(): Promise<Facts> {
    const facts = await this.#world.connect(this.#signal)
    if (canKeepJobs(facts)) return facts
    const machine = this.#world.machine.name
    const message = `${machine} runs Windows, where jobs cannot be kept: use a scheduled task there.`
    throw jobError('job-unsupported', message, { machine })
  }

  #outputOf({ exitCode, stdout, stderr, truncated }: RunResult, name: string): Buffer {
    if (exitCode === 0 && !truncated) return stdout
    if (exitCode === TAKEN) throw this.#stillRunning(name)
    if (exitCode === MISSING) throw this.#missing(name)
    const machine = this.#world.machine.name
    const detail =
      lastLine(`${stdout.subarray(-1000).toString()}${stderr.toString()}`) || `exit ${exitCode}`
    const message = `The records of jobs on ${machine} cannot be used: ${detail}.`
    throw jobError('job-failed', message, { machine, detail })
  }

  #stillRunning(name: string): Error {
    const machine = this.#world.machine.name
    return jobError('job-running', `${machine}:${name} is still running. Stop it first.`, {
      machine,
      name,
    })
  }

  #missing(name: string): Error {
    const machine = this.#world.machine.name
    return jobError('job-missing', `${machine} has no job named ${name}.`, { machine, name })
  }
}

const canKeepJobs = (facts: Facts): boolean => facts.system.name !== 'windows'

export const newJobName = (): string => `job-${randomBytes(2).toString('hex')}`

/** In lower case, since it names a folder and some disks ignore case. */
export function parseJobName(typed: string): string {
  const name = typed.trim().normalize().toLowerCase()
  if (PLAIN_NAME.test(name)) return name
  throw jobError(
    'job-bad-name',
    `${JSON.stringify(typed)} cannot name a job: ${PLAIN_NAME_RULE}.`,
    { name: typed },
  )
}

function jobError(
  code: JobErrorCode,
  message: string,
  values: FaultValues,
): CodedError<JobErrorCode> {
  return new CodedError(code, message, { values })
}
