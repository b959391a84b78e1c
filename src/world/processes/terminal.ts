import { PassThrough } from 'node:stream'
import type { TerminalSize } from '../../link/dialect.ts'
import type { Link } from '../../link/link.ts'
import { foreground, resize, signalGroup } from '../../link/protocol/terminals.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { Channel } from '../../ssh/connection.ts'
import type { Run } from './run.ts'
import type { Command, Outcome, Prepared } from './spec.ts'
import { launchOf, pipeFeeder, supervise } from './stream.ts'

export interface TerminalSpec extends Command, TerminalSize {
  /** A person's own terminal. At its end it only hangs up, so `nohup` means what it does over ssh. */
  hangsUp?: boolean
}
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
  #device = ''

  static async open(
    link: Link,
    run: Run,
    command: Prepared,
    spec: TerminalSpec,
  ): Promise<Terminal | 'outdated'> {
    const line = await link.line(spec.signal)
    const launch = launchOf(line, run, command)
    const { start, launchLine } = line.dialect.terminal(launch, spec)
    run.advance('sent')
    const channel = await line.connection.open({ ...start, signal: spec.signal })
    const terminal = new Terminal(link, run, channel)
    const started = Promise.withResolvers<void>()
    channel.stdin.write(launchLine)
    const attempt = supervise({
      run,
      launch,
      channel,
      carrier: channel.stdout,
      onOutput: pipeFeeder(run, channel.stdout, terminal.output),
      onNews(news) {
        if (news.kind === 'tty') terminal.#device = news.device
        if (news.kind === 'runs') started.resolve()
      },
    })
    if ((await Promise.race([started.promise, attempt])) === 'outdated') return 'outdated'
    void terminal.#closeAtEnd(spec)
    if (run.hasReached('ended')) await run.end
    return terminal
  }

  private constructor(link: Link, run: Run, channel: Channel) {
    this.#link = link
    this.#run = run
    this.#channel = channel
    channel.stderr.resume()
    // `done` reports a channel that has gone.
    channel.stdin.on('error', () => undefined)
  }

  get pid(): number {
    return this.#run.pid
  }

  get done(): Promise<Outcome> {
    return this.#run.done
  }

  write(data: string | Buffer): Promise<void> {
    if (this.#run.hasReached('ended'))
      return Promise.reject(new Error('terminal process has exited'))
    this.#channel.stdin.write(data)
    return Promise.resolve()
  }

  async inspectForeground(): Promise<Foreground | undefined> {
    const { root } = this.#run
    if (root === undefined || this.#run.hasReached('ended')) return undefined
    const inFront = await this.#link.call(foreground(root.pid))
    const waits = WAITS_FOR_INPUT[this.#link.facts?.arch ?? '']
    const processGroupId = inFront[0]?.group ?? 0
    if (processGroupId <= 1) return undefined
    return { processGroupId, inputWaiting: inFront.some(({ call }) => waits?.test(call)) }
  }

  async signalForeground(signal: TerminalSignal): Promise<number> {
    const group = (await this.inspectForeground())?.processGroupId
    if (group === undefined) {
      throw new Error(`cannot resolve foreground process group for terminal ${this.pid}`)
    }
    if (signal === 'SIGKILL' && (group === this.pid || group === this.#run.root?.pid)) {
      throw new Error(
        'refusing to SIGKILL the terminal shell; terminate the terminal session instead',
      )
    }
    await this.#link.call(signalGroup(signal.slice(3), group))
    return group
  }

  resize(cols: number, rows: number): Promise<void> {
    return this.#link.call(resize(this.#device, { rows, cols }))
  }

  async terminate(): Promise<void> {
    const run = this.#run
    run.stop()
    if (await settlesWithin(run.reached('gone'), 2 * run.graceMs + CLEAN_UP_SLACK_MS)) return
    throw new Error(
      `terminal ${this.pid} on ${run.machineName()} has not ended yet; it is being stopped`,
    )
  }

  async #closeAtEnd({ hangsUp }: TerminalSpec): Promise<void> {
    const run = this.#run
    await run.done.then(
      () => this.output.end(),
      (error: Error) => this.output.destroy(error),
    )
    if (hangsUp && run.hasReached('ended') && run.signalled === undefined) run.advance('gone')
    else run.stop()
    this.#channel.close()
  }
}
