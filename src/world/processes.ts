import type { Link } from '../link/link.ts'
import { nameToBytes } from '../link/names.ts'
import { PassThrough } from 'node:stream'
import { ProgramNotFoundError } from './errors.ts'
import type { Lookups } from './files/lookups.ts'
import { Job } from './processes/job.ts'
import { OutputTail } from './processes/output-tail.ts'
import { failEnds, openEnds, runPiped, type Ends, type Sink } from './processes/piped.ts'
import type { Roster } from './processes/roster.ts'
import type { Run } from './processes/run.ts'
import { runScript, type Script } from './processes/script.ts'
import type { Command, Outcome, Prepared, RemoteProcess, SpawnSpec } from './processes/spec.ts'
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

export interface ProcessHost {
  link: Link
  lookups: Lookups
  roster: Roster
  machineName(): string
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

  spawn(spec: SpawnSpec): RemoteProcess {
    checkCommand(spec)
    const ends = openEnds(spec)
    const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)]
    const run = this.#host.roster.enrol(this.#host.machineName(), spec.graceMs, {
      stdout,
      stderr,
    })
    const terminate = (): void => run.tree.terminate()
    spec.signal?.addEventListener('abort', terminate, { once: true })
    void run.done
      .catch((error: Error) => failEnds(ends, error))
      .then(() => spec.signal?.removeEventListener('abort', terminate))
    this.#start(run, spec, ends).catch((error: unknown) => run.fail(error))
    return {
      get pid() {
        return run.pid
      },
      stdin: ends.stdin,
      stdout: ends.stdout instanceof PassThrough ? ends.stdout : undefined,
      stderr: ends.stderr instanceof PassThrough ? ends.stderr : undefined,
      collected: { ...(stdout && { stdout }), ...(stderr && { stderr }) },
      done: run.done,
      terminate,
      waitForExit: (signal) => run.tree.waitForExit(signal),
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
    const truncated = [stdout, stderr].some((tail) => tail.bytes().length < tail.end)
    return { ...outcome, stdout: stdout.bytes(), stderr: stderr.bytes(), truncated }
  }

  /** Only where `facts.tools` is `powershell`. It spares the start of another PowerShell. */
  runScript(script: Script, signal: AbortSignal): Promise<Buffer> {
    return runScript(this.#host.link, this.#host.lookups, script, signal)
  }

  async spawnTerminal(spec: TerminalSpec): Promise<Terminal> {
    checkCommand(spec)
    const { link, roster } = this.#host
    const command = await this.#host.prepare({ ...spec, env: { TERM: 'dumb', ...spec.env } })
    const run = roster.enrol(this.#host.machineName(), spec.graceMs, {})
    return Terminal.open(link, run, command, spec).catch((error: unknown) => {
      run.fail(error)
      throw error
    })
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
    const reply = await this.#host.link.query('which', [[command], searchPath ?? ''])
    signal?.throwIfAborted()
    const found = reply.text()
    if (found !== '') return found
    const problem = rules.isAbsolute(command)
      ? 'is not an executable file'
      : 'was not found on PATH'
    throw new ProgramNotFoundError(`${shown} ${problem} on ${this.#host.machineName()}`)
  }

  /** Brings the output of running commands up to date. */
  refreshOutput(): Promise<void> {
    return this.#host.roster.poll()
  }

  async #start(run: Run, spec: SpawnSpec, ends: Ends): Promise<void> {
    const { link, lookups, roster } = this.#host
    const prepared = await this.#host.prepare(spec)
    const command = { ...prepared, argv: [...(spec.outside ?? []), ...prepared.argv] }
    const line = await link.line()
    if (run.tree.stopping) {
      run.settle({ exitCode: null, signal: 'SIGTERM' })
      return run.tree.markGone()
    }
    const { stdin } = spec.stdio
    const [stdout, stderr] = [tailOf(ends.stdout), tailOf(ends.stderr)]
    if (stdin !== 'pipe' && stdout && stderr) {
      const job = new Job(link, lookups, run, [stdout, stderr])
      job.wantsProgress = !spec.outputAtEnd
      roster.follow(run, job)
      const input = Buffer.from(stdin === 'ignore' ? '' : stdin.data)
      if (await job.start(line.dialect, command, input)) return
    }
    // A channel needs no disk, so it also serves where nothing is writable.
    lookups.expire()
    await runPiped(line, run, command, stdin, ends)
    lookups.expire()
  }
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
