import { PassThrough } from 'node:stream'
import type { TerminalSize } from '../../link/dialect.ts'
import type { Link } from '../../link/link.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { Channel } from '../../ssh/connection.ts'
import type { Run } from './run.ts'
import type { Command, Outcome, Prepared } from './spec.ts'
import { launchOf, pipeFeeder, supervise } from './stream.ts'

export type TerminalSpec = Command & TerminalSize
export type TerminalSignal = 'SIGINT' | 'SIGTERM' | 'SIGKILL' | 'SIGTSTP' | 'SIGHUP'

export interface Foreground {
  processGroupId: number
  /** True only where the machine can prove it. */
  inputWaiting: boolean
}

/** `/proc/<pid>/syscall` for a read of descriptor 0, or a select on it alone. */
const WAITS_FOR_INPUT: Record<string, RegExp> = {
  x86_64: /^(0 0x0|(23|270) 0x1) /,
  aarch64: /^(63 0x0|72 0x1) /,
}
/** Beyond twice the grace: for the round trips of Stop. */
const CLEAN_UP_SLACK_MS = 5000

/** A command on a terminal that sshd allocates. Signals and sizes go by the lane. */
export class Terminal {
  readonly output = new PassThrough().on('error', () => undefined)

  readonly #link: Link
  readonly #run: Run
  readonly #channel: Channel
  #session = 0
  #device = ''

  static async open(
    link: Link,
    run: Run,
    command: Prepared,
    spec: TerminalSpec,
  ): Promise<Terminal> {
    const line = await link.line(spec.signal)
    const launch = launchOf(line, run, command)
    const { start, launchLine } = line.dialect.terminal(launch, spec)
    const channel = await line.connection.open({ ...start, signal: spec.signal })
    const terminal = new Terminal(link, run, channel)
    const started = Promise.withResolvers<void>()
    channel.stdin.write(launchLine)
    void supervise({
      run,
      launch,
      channel,
      carrier: channel.stdout,
      onTerminal: (device) => (terminal.#device = device),
      onOutput: pipeFeeder(run, channel.stdout, terminal.output),
      onStart(pid, session) {
        run.started(pid, session)
        terminal.#session = session
        started.resolve()
      },
    })
    await Promise.race([started.promise, run.done])
    return terminal
  }

  private constructor(link: Link, run: Run, channel: Channel) {
    this.#link = link
    this.#run = run
    this.#channel = channel
    channel.stderr.resume()
    // `done` reports a channel that has gone.
    channel.stdin.on('error', () => undefined)
    void run.done
      .then(
        () => this.output.end(),
        (error: Error) => this.output.destroy(error),
      )
      .then(() => {
        run.tree.terminate()
        channel.close()
      })
  }

  get pid(): number {
    return this.#run.pid
  }

  get done(): Promise<Outcome> {
    return this.#run.done
  }

  write(data: string | Buffer): Promise<void> {
    if (this.#run.settled) return Promise.reject(new Error('terminal process has exited'))
    this.#channel.stdin.write(data)
    return Promise.resolve()
  }

  async inspectForeground(): Promise<Foreground | undefined> {
    if (this.#run.settled) return undefined
    const reply = await this.#link.query('foreground', [this.#session])
    const waits = WAITS_FOR_INPUT[this.#link.facts?.arch ?? '']
    // A line for each process: its PID, its group, the foreground group, and its system call.
    const inFront = Array.from(reply.text().matchAll(/^\d+ (\d+) \1 (.*)$/gm))
    const processGroupId = Number(inFront[0]?.[1])
    if (!(processGroupId > 1)) return undefined
    return { processGroupId, inputWaiting: inFront.some(([, , call = '']) => waits?.test(call)) }
  }

  async signalForeground(signal: TerminalSignal): Promise<number> {
    const group = (await this.inspectForeground())?.processGroupId
    if (group === undefined) {
      throw new Error(`cannot resolve foreground process group for terminal ${this.pid}`)
    }
    if (signal === 'SIGKILL' && (group === this.pid || group === this.#session)) {
      throw new Error(
        'refusing to SIGKILL the terminal shell; terminate the terminal session instead',
      )
    }
    await this.#link.request('signal_group', [signal.slice(3), group])
    return group
  }

  async resize(cols: number, rows: number): Promise<void> {
    const complaint = (await this.#link.query('resize', [this.#device, rows, cols])).text()
    if (complaint !== '') throw new Error(`cannot resize terminal ${this.pid}: ${complaint}`)
  }

  async terminate(): Promise<void> {
    const { tree, done, graceMs, machineName } = this.#run
    tree.terminate()
    const ended = Promise.allSettled([tree.gone, done])
    if (!(await settlesWithin(ended, 2 * graceMs + CLEAN_UP_SLACK_MS))) {
      throw new Error(
        `terminal ${this.pid} on ${machineName} has not ended yet; it is being stopped`,
      )
    }
  }
}
