import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { AskpassServer } from './askpass-server.ts'
import { Attempt } from './attempt.ts'
import { SshChannel, type ChannelStart } from './channel.ts'
import {
  CHANGED_HOST_KEY,
  diagnoseLogin,
  diagnoseStartUp,
  hostKeyChanged,
  LOGGED_IN,
} from './diagnosis.ts'
import type { Entrance } from './entrance.ts'
import { cannotRunSsh, SshError } from './errors.ts'
import type { Interview } from './interview.ts'
import { Scratch } from './scratch.ts'
import type { SshTarget } from './target.ts'

export interface Launch {
  /** All but the remote command. */
  args: readonly string[]
  environment: NodeJS.ProcessEnv
  start: ChannelStart
  entrance: Entrance | undefined
  interview: Interview
  role: 'master' | 'login' | 'over-master'
}

export interface Launched {
  channel: SshChannel
  /** ssh's own messages. With no remote command to mix with, they are in the channel's output. */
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
      launch.interview.passed()
      return launched
    } catch (error) {
      throw launch.interview.failed(error)
    }
  }

  dispose(): Promise<void> {
    for (const channel of this.#channels) channel.close()
    this.#askpass.close()
    return (this.#disposal ??= this.#scratch.dispose())
  }

  assertOpen(): void {
    if (!this.#disposal) return
    const { name: machine } = this.#target
    const message = `The connection to ${machine} has closed: try again.`
    throw new SshError('connection-closed', message, { values: { machine } })
  }

  async #launch(launch: Launch): Promise<Launched> {
    const { start, entrance, interview } = launch
    start.signal?.throwIfAborted()
    this.assertOpen()
    const attempt = new Attempt(interview, this.#target.connectTimeoutSeconds * 1000)
    const abandon = (): void => attempt.fail(start.signal?.reason)
    start.signal?.addEventListener('abort', abandon, { signal: attempt.over })
    const logFile = this.path(`log-${this.#launches++}`)
    const channel = this.#spawn(launch, attempt, logFile)
    // ssh may have failed before it made its log, and on Windows nobody can read that until it ends.
    const readLog = (): Promise<string> => readFile(logFile, 'utf8').catch(() => '')
    const logsIn = launch.role !== 'over-master'
    if (logsIn) {
      attempt.watchForSignIn(async () => {
        const log = await readLog()
        // What a server sends along with its questions goes to the log.
        const links = log.match(/^.*https?:\/\/.*$/gm) ?? []
        return LOGGED_IN.test(log) || entrance?.leftLogin
          ? ''
          : [channel.output, ...links].join('\n')
      })
    }

    const ready = await channel.ready
    const { output } = channel
    // Only a jump host set to `StrictHostKeyChecking no` gets this far with a changed key.
    if (ready && CHANGED_HOST_KEY.test(output)) attempt.fail(hostKeyChanged(this.#target, output))
    attempt.end()
    const started = ready && !attempt.failure && !attempt.timedOut
    const log = started ? '' : await readLog()
    void channel.exited.then(() => channel.closed).then(() => this.#forget(channel, logFile))
    if (started) return { channel, logFile }
    if (attempt.failure) throw attempt.failure.reason

    this.assertOpen()
    if (LOGGED_IN.test(log) && !entrance?.leftLogin) interview.passed()
    const failure = { log, output, timedOut: attempt.timedOut, exitCode: channel.exitCode }
    const diagnose = logsIn && !entrance?.leftLogin ? diagnoseLogin : diagnoseStartUp
    throw entrance?.diagnose(failure) ?? diagnose(this.#target, failure)
  }

  #spawn(launch: Launch, attempt: Attempt, logFile: string): SshChannel {
    const { entrance, interview, role } = launch
    const start = entrance?.start ?? launch.start
    const args = start.command
      ? ['-E', logFile, start.tty ? '-tt' : '-T', ...launch.args, start.command]
      : launch.args
    const child = this.#scratch.spawnSsh(args, {
      ...launch.environment,
      // ssh sends TERM along with a request for a terminal, whatever SendEnv says.
      TERM: 'xterm-256color',
      ...this.#askpass.route((prompt) => attempt.ask(prompt), attempt.over),
    })
    child.on('error', (error) => attempt.fail(cannotRunSsh(this.#target.name, error)))
    let loggedIn = false
    const channel = new SshChannel(child, start, {
      kill: () => this.#scratch.kill(child),
      isMaster: role === 'master',
      onNoise() {
        entrance?.follow(channel.output, {
          send: (input) => channel.stdin.write(input),
          askSudoPassword: (prompt) => attempt.ask(prompt, 'sudo'),
        })
        if (loggedIn || !entrance?.leftLogin) return
        loggedIn = true
        interview.passed()
      },
    })
    this.#channels.add(channel)
    attempt.onGiveUp = () => channel.close()
    return channel
  }

  #forget(channel: SshChannel, logFile: string): void {
    this.#channels.delete(channel)
    rm(logFile, { force: true }).catch(() => {})
  }
}
