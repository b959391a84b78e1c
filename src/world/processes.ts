import { PassThrough } from 'node:stream'
import type { Link } from '../link/link.ts'
import { nameToBytes } from '../link/names.ts'
import { script, which } from '../link/protocol/commands.ts'
import { unlessAborted } from '../link/waiting.ts'
import { ProgramNotFoundError } from './errors.ts'
import type { Lookups } from './files/lookups.ts'
import { Job } from './processes/job.ts'
import { TailedOutput, type JobOutput } from './processes/job-output.ts'
import { OutputTail } from './processes/output-tail.ts'
import { closeEnds, failEnds, openEnds, runPiped, type Ends, type Sink } from './processes/piped.ts'
import { PipedOutput } from './processes/piped-output.ts'
import type { Roster } from './processes/roster.ts'
import type { Run } from './processes/run.ts'
import type {
  Command,
  Outcome,
  Prepared,
  RemoteProcess,
  Spawned,
  SpawnSpec,
} from './processes/spec.ts'
import { refusal, type Attempt } from './processes/start-failure.ts'
import { Terminal, type TerminalSpec } from './processes/terminal.ts'

export type { RemoteProcess, SpawnSpec }

export interface RunOptions extends Partial<Omit<Command, 'argv'>> {
  stdin?: string | Buffer | undefined
  maxBytes?: number
}

export interface RunResult extends Outcome {
  stdout: Buffer
  stderr: Buffer
  /** One of the streams was longer than `maxBytes`, and only its end is here. */
  truncated: boolean
}

/** It must change nothing, as it is sent again after a drop. */
export interface Script {
  text: string
  variables: Record<string, string>
}

export interface ProcessHost {
  link: Link
  lookups: Lookups
  roster: Roster
  machineName: () => string
  /** Its commands are our own, so nobody is warned of losing one. */
  runsChores?: boolean
  prepare(command: Command, outdated?: Prepared): Promise<Prepared>
}

const LONGEST_TIMER_MS = 2 ** 31 - 1
const RUN_MAX_BYTES = 20_000_000
const RUN_GRACE_MS = 1000

/** One machine's processes, with the meaning of dsh's `ctx.subprocess`. */
export class Processes {
  readonly #host: ProcessHost

  constructor(host: ProcessHost) {
    this.#host = host
  }

  spawn(spec: SpawnSpec): Spawned {
    checkCommand(spec)
    const ends = openEnds(spec)
    const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)]
    const run = this.#host.roster.enrol(spec.graceMs, { stdout, stderr }, this.#host.runsChores)
    const terminate = (): void => run.stop()
    spec.signal?.addEventListener('abort', terminate, { once: true })
    void run.done
      .then(
        () => (run.root === undefined ? closeEnds(ends) : undefined),
        (error: Error) => failEnds(ends, error),
      )
      .then(() => spec.signal?.removeEventListener('abort', terminate))
    // The run has the error, if there is one.
    this.#start(run, spec, (command) => this.#attempt(run, spec, command, ends)).catch(() => {})
    return {
      get pid() {
        return run.pid
      },
      stdin: ends.stdin,
      stdout: ends.stdout instanceof PassThrough ? ends.stdout : undefined,
      stderr: ends.stderr instanceof PassThrough ? ends.stderr : undefined,
      collected: { ...(stdout && { stdout }), ...(stderr && { stderr }) },
      done: run.done,
      end: run.end,
      get stopped() {
        return run.exit?.stopped ?? false
      },
      terminate,
      waitForExit: (signal) =>
        unlessAborted(run.reached('gone'), signal).then(
          () => true,
          () => run.hasReached('gone'),
        ),
    }
  }

  /** A command to its end, in one round trip. */
  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { stdin, maxBytes = RUN_MAX_BYTES, cwd = '/', graceMs = RUN_GRACE_MS, ...rest } = options
    const input = stdin === undefined ? 'ignore' : { data: stdin }
    const stdio = { stdin: input, stdout: { maxBytes }, stderr: { maxBytes } } as const
    const child = this.spawn({ ...rest, argv, cwd, graceMs, stdio, outputAtEnd: true })
    const outcome = await child.done
    const { stdout, stderr } = child.collected as { stdout: OutputTail; stderr: OutputTail }
    const truncated = [stdout, stderr].some((tail) => tail.isCut || tail.bytes().length < tail.end)
    return { ...outcome, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated }
  }

  /** Only where there is no sh. It runs on a thread of the lane's own PowerShell. */
  runScript({ text, variables }: Script, signal: AbortSignal): Promise<Buffer> {
    return this.#host.lookups.change(script(text, variables), signal)
  }

  async spawnTerminal(given: TerminalSpec): Promise<Terminal> {
    checkCommand(given)
    const { link, roster } = this.#host
    const spec = { ...given, env: { TERM: 'dumb', ...given.env } }
    const run = roster.enrol(spec.graceMs, {})
    const terminal = await this.#start(run, spec, (command) =>
      Terminal.open(link, run, command, spec),
    )
    if (terminal === undefined) throw new Error('the terminal was closed before it had started')
    return terminal
  }

  async resolveExecutable(
    command: string,
    env?: Readonly<Record<string, string>>,
    signal?: AbortSignal,
  ): Promise<string> {
    const { rules } = this.#host.lookups
    const shown = `command ${JSON.stringify(command)}`
    if (command === '') throw new Error('executable must be non-empty')
    if (!rules.isAbsolute(command) && rules.basename(command) !== command) {
      throw new Error(`${shown} is a relative path; use an absolute path or a bare PATH name`)
    }
    const spec = { argv: [command], cwd: '/', env, graceMs: RUN_GRACE_MS, signal }
    const { environment } = await this.#host.prepare(spec)
    const searchPath = environment.find((entry) => /^PATH=/i.test(entry))?.slice('PATH='.length)
    const [found] = await this.#host.link.call(which([command], searchPath ?? ''), signal)
    if (found !== undefined) return found
    const problem = rules.isAbsolute(command)
      ? 'is not an executable file'
      : 'was not found on PATH'
    throw new ProgramNotFoundError(`${shown} ${problem} on ${this.#host.machineName()}`)
  }

  /** Brings the output of running commands up to date. */
  refreshOutput(): Promise<void> {
    return this.#host.roster.refresh()
  }

  /** Prepares a command and hands it to `attempt`, a second time if the first was outdated. */
  async #start<Result>(
    run: Run,
    spec: Command,
    attempt: (command: Prepared) => Promise<Result | 'outdated'>,
  ): Promise<Result | undefined> {
    try {
      for (let outdated: Prepared | undefined; ; run.prepareAgain()) {
        const prepared = await this.#host.prepare(spec, outdated)
        await this.#host.link.line(spec.signal)
        if (run.stopping.aborted) return undefined
        const argv = [...(spec.outside ?? []), ...prepared.argv]
        const result = await attempt({ ...prepared, argv })
        if (result !== 'outdated') return result
        if (outdated) throw refusal('outdated', prepared, run.machineName())
        outdated = prepared
      }
    } catch (error) {
      // Stop has ended the run in its own way, and this is only its signal's reason.
      if (!(run.stopping.aborted && run.phase === 'preparing')) run.refuse(error)
      throw error
    }
  }

  async #attempt(run: Run, spec: SpawnSpec, command: Prepared, ends: Ends): Promise<Attempt> {
    const { link, lookups, roster } = this.#host
    const line = await link.line()
    const { stdin } = spec.stdio
    const output = stdin === 'pipe' ? undefined : jobOutputOf(spec, ends, link, run.name)
    if (stdin !== 'pipe' && output) {
      const isAwaited = !spec.inBackground && (output.glimpses || output.waits)
      const job = new Job({ link, lookups, run, command, output, isAwaited })
      const input = Buffer.from(stdin === 'ignore' ? '' : stdin.data)
      const attempt = await roster.follow(run, job, () => job.carryOut(line, input))
      if (attempt !== 'unwritable') return attempt
      for (const sink of [ends.stdout, ends.stderr])
        if (sink instanceof OutputTail) sink.file = undefined
    }
    // A channel needs no disk, so it also serves where nothing is writable.
    lookups.expire()
    return runPiped(line, run, command, stdin, ends).finally(() => lookups.noteChange())
  }
}

/** Nothing if the command's output needs a channel. */
function jobOutputOf(
  { durable, outputAtEnd = false }: SpawnSpec,
  { stdout, stderr }: Ends,
  link: Link,
  job: string,
): JobOutput | undefined {
  const facts = link.facts!
  if (stdout instanceof OutputTail && stderr instanceof OutputTail) {
    return new TailedOutput([stdout, stderr], facts, job, outputAtEnd)
  }
  const arePipes = stdout instanceof PassThrough && stderr instanceof PassThrough
  return arePipes && durable && facts.system.hasSh
    ? new PipedOutput([stdout, stderr], link, job)
    : undefined
}

function tailOf(sink: Sink): OutputTail | undefined {
  return sink instanceof OutputTail ? sink : undefined
}

function checkCommand({ argv, cwd, graceMs, signal }: Command): void {
  if (!(graceMs > 0 && graceMs <= LONGEST_TIMER_MS)) {
    const limit = `no greater than ${LONGEST_TIMER_MS}`
    throw new Error(`subprocess graceMs must be a positive finite number ${limit}`)
  }
  if (signal?.aborted) throw new Error(`aborted before spawn: ${String(signal.reason)}`)
  if (!argv[0]) throw new Error('invalid argv: expected a non-empty program name at argv[0]')
  for (const word of [cwd, ...argv]) nameToBytes(word)
}
