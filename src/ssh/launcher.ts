import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { AskpassServer } from './askpass-server.ts'
import { SshChannel, type ChannelStart } from './channel.ts'
import { CHANGED_HOST_KEY, hostKeyChanged, type Failure } from './diagnosis.ts'
import { cannotRunSsh, SshError } from './errors.ts'
import type { Interview } from './interview.ts'
import { Scratch } from './scratch.ts'
import type { SshTarget } from './target.ts'

export interface Launch {
  args: readonly string[]
  start: ChannelStart
  diagnose: (target: SshTarget, failure: Failure) => SshError
  /** Absent when this ssh does not log in. */
  interview?: Interview
  isMaster?: boolean
}

export interface Launched {
  channel: SshChannel
  /** ssh's own messages so far. */
  log: string
  logFile: string
}

/** Starts one connection's ssh processes and sees each through to its marker. */
export class Launcher {
  readonly #target: SshTarget
  readonly #scratch = new Scratch()
  readonly #askpass = new AskpassServer(this.#scratch.folder)
  readonly #channels = new Set<SshChannel>()
  #launches = 0
  #disposal: Promise<void> | undefined

  constructor(target: SshTarget) {
    this.#target = target
  }

  listen(): Promise<void> {
    return this.#askpass.listen()
  }

  /** A path in the connection's private folder. */
  path(name: string): string {
    return join(this.#scratch.folder, name)
  }

  async launch(launch: Launch): Promise<Launched> {
    try {
      const launched = await this.#launch(launch)
      launch.interview?.passed()
      return launched
    } catch (error) {
      throw launch.interview?.failed(error) ?? error
    }
  }

  async #launch(launch: Launch): Promise<Launched> {
    const { args, start, interview, isMaster = false } = launch
    start.signal?.throwIfAborted()
    this.assertOpen()
    const attempt = new Attempt(this.#target.connectTimeoutSeconds * 1000)
    const logFile = this.path(`log-${this.#launches++}`)
    const child = this.#scratch.spawnSsh(['-E', logFile, ...args], {
      ...process.env,
      // ssh sends TERM along with a request for a terminal, whatever SendEnv says.
      TERM: 'xterm-256color',
      ...(interview && this.#askpass.route((text) => attempt.ask(interview, text), attempt.over)),
    })
    child.on('error', (error) => attempt.fail(cannotRunSsh(this.#target.name, error)))
    const channel = new SshChannel(child, start, {
      kill: () => this.#scratch.kill(child),
      isMaster,
    })
    this.#channels.add(channel)
    attempt.onGiveUp = () => channel.close()
    const abandon = (): void => attempt.fail(start.signal?.reason)
    start.signal?.addEventListener('abort', abandon, { signal: attempt.over })

    const ready = await channel.ready
    attempt.end()
    // A channel over the master has nothing to say when it works, so it does not wait for the disk.
    const log = ready && !interview ? '' : await readFile(logFile, 'utf8').catch(() => '')
    child.once('close', () => this.#forget(channel, logFile))
    if (child.exitCode !== null || child.signalCode !== null) {
      void channel.closed.then(() => this.#forget(channel, logFile))
    }

    const { output } = channel
    // Only a jump host set to `StrictHostKeyChecking no` gets this far with a changed key.
    if (ready && CHANGED_HOST_KEY.test(output)) attempt.fail(hostKeyChanged(this.#target, output))
    if (ready && !attempt.failure && !attempt.timedOut) return { channel, log, logFile }
    if (attempt.failure) throw attempt.failure.reason
    this.assertOpen()
    const failure = { log, output, timedOut: attempt.timedOut, exitCode: child.exitCode }
    throw launch.diagnose(this.#target, failure)
  }

  dispose(): Promise<void> {
    for (const channel of this.#channels) channel.close()
    this.#askpass.close()
    return (this.#disposal ??= this.#scratch.dispose())
  }

  #forget(channel: SshChannel, logFile: string): void {
    this.#channels.delete(channel)
    rm(logFile, { force: true }).catch(() => {})
  }

  assertOpen(): void {
    if (!this.#disposal) return
    const { name: machine } = this.#target
    const message = `The connection to ${machine} has closed: try again.`
    throw new SshError('connection-closed', message, { values: { machine } })
  }
}

/** The wait for one marker, under a deadline that starts afresh after each question to a person. */
class Attempt {
  timedOut = false
  failure: { reason: unknown } | undefined
  onGiveUp = (): void => {}
  readonly #over = new AbortController()
  readonly #timer: NodeJS.Timeout
  #asking = false

  constructor(timeoutMs: number) {
    this.#timer = setTimeout(() => {
      if (this.#asking) return
      this.timedOut = true
      this.onGiveUp()
    }, timeoutMs)
  }

  get over(): AbortSignal {
    return this.#over.signal
  }

  async ask(interview: Interview, prompt: string): Promise<string | undefined> {
    this.#asking = true
    try {
      return await interview.answer(prompt, this.over)
    } catch (error) {
      if (!this.over.aborted) this.fail(error)
      return undefined
    } finally {
      this.#asking = false
      if (!this.over.aborted) this.#timer.refresh()
    }
  }

  fail(reason: unknown): void {
    this.failure ??= { reason }
    this.onGiveUp()
  }

  end(): void {
    clearTimeout(this.#timer)
    this.#over.abort()
  }
}
