import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { promisify } from 'node:util'
import { Queue } from '../queue.ts'
import {
  asOptions,
  loginOptions,
  masterOptions,
  overMasterArguments,
  standaloneOptions,
} from './arguments.ts'
import type { Asker } from './askpass.ts'
import type { Channel, ChannelStart } from './channel.ts'
import { resolveSshConfig, type SshConfig } from './config.ts'
import { diagnoseLogin, diagnoseStartUp } from './diagnosis.ts'
import { SshError } from './errors.ts'
import { isProhibited } from './forward-probe.ts'
import { Interview } from './interview.ts'
import { Launcher } from './launcher.ts'
import { configWithoutSendEnv } from './send-env.ts'
import { destination, type SshTarget } from './target.ts'

export type { Channel, ChannelStart, SshTarget }

export interface Forward {
  /** Whether the machine's sshd refuses it. Finding out makes one empty connection. */
  isProhibited(): Promise<boolean>
  close(): Promise<void>
}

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
        if (!(error instanceof SshError) || error.kind !== 'no-channel') throw error
      }
    }
    return (await this.#logInAgain(ttyFlag(start), start)).channel
  }

  /** Listens on the hub's loopback only, until closed or until the connection ends. */
  async forward(localPort: number, remoteHost: string, remotePort: number): Promise<Forward> {
    const host = isIPv6(remoteHost) ? `[${remoteHost}]` : remoteHost
    const rule = ['-L', `127.0.0.1:${localPort}:${host}:${remotePort}`]
    const forward = await (this.#socket
      ? this.#forwardOverMaster(this.#socket, localPort, rule)
      : this.#forwardByLogin(localPort, rule))
    if (forward) return forward
    throw new SshError(
      'no-forward',
      `Cannot listen on port ${localPort} for ${this.target.name}: if it is in use, choose another local port.`,
    )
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
  #logInAgain(options: string[], start: ChannelStart): ReturnType<Launcher['launch']> {
    return this.#furtherLogins.run(async () => {
      this.#launcher.assertOpen()
      if (this.#interview.usedOneTimeCode || this.#furtherLoginRefused) throw this.#noChannel()
      const control = standaloneOptions(this.target, this.config)
      try {
        return await this.#launcher.launch({
          args: this.#loginArguments([...control, ...options], start),
          start,
          diagnose: diagnoseLogin,
          interview: new Interview(this.target, this.#interview.replay()),
        })
      } catch (error) {
        const kind = error instanceof SshError && error.kind
        if (kind !== 'refused-login' && kind !== 'needs-person') throw error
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

  async #forwardOverMaster(
    socket: string,
    localPort: number,
    rule: string[],
  ): Promise<Forward | undefined> {
    const tellMaster = (order: string): Promise<boolean> =>
      promisify(execFile)('ssh', overMasterArguments(socket, this.config, ['-O', order, ...rule]), {
        timeout: this.target.connectTimeoutSeconds * 1000,
      }).then(
        () => true,
        () => false,
      )
    if (!(await tellMaster('forward'))) return undefined
    return {
      isProhibited: () => isProhibited(localPort, this.#logFile),
      close: () => tellMaster('cancel').then(() => {}),
    }
  }

  async #forwardByLogin(localPort: number, rule: string[]): Promise<Forward | undefined> {
    const marker = 'farhand-forwarding'
    const options = asOptions({
      ClearAllForwardings: 'no',
      ExitOnForwardFailure: 'no',
      // ssh runs this once it listens.
      PermitLocalCommand: 'yes',
      LocalCommand: `echo ${marker}`,
    })
    // A forward left with the user's own master would outlast us.
    const alone = this.config.options.has('controlpath') ? ['-S', 'none'] : []
    const start = { command: '', input: '', marker }
    const args = ['-N', ...alone, ...options, ...rule]
    const { channel, log, logFile } = await this.#logInAgain(args, start)
    const close = (): Promise<void> => {
      channel.close()
      return channel.closed
    }
    if (!new RegExp(`cannot listen to port: ${localPort}\\b`).test(log)) {
      return { isProhibited: () => isProhibited(localPort, logFile), close }
    }
    await close()
    return undefined
  }

  #noChannel(cause?: unknown): SshError {
    const fix = this.#socket
      ? 'raise MaxSessions in its sshd_config, or close a terminal there'
      : 'log in with a key, or turn `multiplex` on'
    return new SshError(
      'no-channel',
      `${this.target.name} has no free channel, and a second login would need a person: ${fix}.`,
      { cause },
    )
  }
}

function ttyFlag({ tty }: ChannelStart): string[] {
  return [tty ? '-tt' : '-T']
}
