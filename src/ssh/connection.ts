import { writeFileSync } from 'node:fs'
import { Queue } from '../queue.ts'
import { loginOptions, masterOptions, overMasterArguments, standaloneOptions } from './arguments.ts'
import type { Asker } from './askpass.ts'
import type { Channel, ChannelStart } from './channel.ts'
import { resolveSshConfig, type SshConfig } from './config.ts'
import { diagnoseLogin, diagnoseStartUp } from './diagnosis.ts'
import { SshError } from './errors.ts'
import { openForward, type Forward } from './forward.ts'
import { Interview } from './interview.ts'
import { Launcher, type Launched } from './launcher.ts'
import { configWithoutSendEnv } from './send-env.ts'
import { destination, type SshTarget } from './target.ts'

export type { Channel, ChannelStart, Forward, SshTarget }

/** One login to a machine, and the channels and forwards that hang on it. */
export class SshConnection {
  readonly target: SshTarget
  readonly config: SshConfig
  readonly #launcher: Launcher
  readonly #interview: Interview
  readonly #furtherLogins = new Queue()
  /** The master's socket, when there is a master. */
  readonly #socket: string | undefined
  #ownConfig: Buffer | undefined
  #first!: Channel
  #logFile!: string
  #furtherLoginRefused = false

  private constructor(target: SshTarget, config: SshConfig, asker: Asker | undefined) {
    this.target = target
    this.config = config
    this.#launcher = new Launcher(target)
    this.#interview = new Interview(target, asker)
    const multiplex = target.multiplex && process.platform !== 'win32'
    this.#socket = multiplex ? this.#launcher.path('master') : undefined
  }

  /**
   * Logs in. The first channel runs in the ssh that is also the ControlMaster, so it costs no
   * further round trip and works under `MaxSessions 1`.
   */
  static async dial(target: SshTarget, start: ChannelStart, asker?: Asker): Promise<SshConnection> {
    const config = await resolveSshConfig(target, start.signal)
    const connection = new SshConnection(target, config, asker)
    try {
      await connection.#logIn(start)
      return connection
    } catch (error) {
      await connection.close()
      throw error
    }
  }

  get first(): Channel {
    return this.#first
  }

  get master(): { socket: string; logFile: string } | undefined {
    return this.#socket === undefined ? undefined : { socket: this.#socket, logFile: this.#logFile }
  }

  /** False if `enter` leads to a place with a network of its own, which forwards do not reach. */
  get sharesNetwork(): boolean {
    return !this.target.enter?.length
  }

  /** Another channel: over the master, else by a login that needs no person, else `no-channel`. */
  async open(start: ChannelStart): Promise<Channel> {
    if (this.#socket) {
      const args = [
        ...overMasterArguments(this.#socket, this.config, ttyFlag(start)),
        start.command,
      ]
      try {
        return (await this.#launcher.launch({ args, start, diagnose: diagnoseStartUp })).channel
      } catch (error) {
        if (!(error instanceof SshError) || error.code !== 'no-channel') throw error
      }
    }
    return (await this.logInAgain(ttyFlag(start), start)).channel
  }

  /** @deprecated Use `openForward`. */
  forward(localPort: number, remoteHost: string, remotePort: number): Promise<Forward> {
    return openForward(this, localPort, remoteHost, remotePort)
  }

  /** Ends every ssh process, and removes the sockets and their folder. */
  close(): Promise<void> {
    this.#interview.answers.clear()
    return this.#launcher.dispose()
  }

  async #logIn(start: ChannelStart): Promise<void> {
    await this.#launcher.listen()
    this.#ownConfig = await configWithoutSendEnv(this.config, this.target.sshArgs)
    const control = this.#socket
      ? masterOptions(this.#socket)
      : standaloneOptions(this.target, this.config)
    const { channel, logFile } = await this.#launcher.launch({
      args: this.#loginArguments([...control, ...ttyFlag(start)], start),
      start,
      diagnose: diagnoseLogin,
      interview: this.#interview,
      isMaster: this.#socket !== undefined,
    })
    this.#first = channel
    this.#logFile = logFile
  }

  /** One at a time, so that a refusal is met once and sshd's MaxStartups never. */
  logInAgain(options: string[], start: ChannelStart): Promise<Launched> {
    return this.#furtherLogins.run(async () => {
      this.#launcher.assertOpen()
      if (this.#interview.usedOneTimeCode || this.#furtherLoginRefused) throw this.#noChannel()
      const control = standaloneOptions(this.target, this.config)
      try {
        return await this.#launcher.launch({
          args: this.#loginArguments([...control, ...options], start),
          start,
          diagnose: diagnoseLogin,
          interview: this.#interview.replay(),
        })
      } catch (error) {
        if (!(error instanceof SshError && error.needsPerson)) throw error
        this.#furtherLoginRefused = true
        throw this.#noChannel(error)
      }
    })
  }

  #loginArguments(options: string[], { command }: ChannelStart): string[] {
    const { target, config } = this
    const configFile = this.#launcher.path('config')
    // Written each time, since a connection may last longer than files in /tmp do.
    if (this.#ownConfig) writeFileSync(configFile, this.#ownConfig)
    return [
      ...options,
      ...loginOptions(target, config),
      ...destination(target, [...(this.#ownConfig ? ['-F', configFile] : []), '--']),
      ...(command ? [command] : []),
    ]
  }

  #noChannel(cause?: unknown): SshError {
    const fix = this.#socket
      ? 'raise MaxSessions in its sshd_config, or close a terminal there'
      : 'log in with a key, or turn `multiplex` on'
    return new SshError(
      'no-channel',
      `${this.target.name} has no free channel, and a second login would need a person: ${fix}.`,
      { cause, values: { machine: this.target.name } },
    )
  }
}

function ttyFlag({ tty }: ChannelStart): string[] {
  return [tty ? '-tt' : '-T']
}
