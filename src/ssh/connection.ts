import { Queue } from '../queue.ts'
import { loginOptions, masterOptions, overMasterArguments, standaloneOptions } from './arguments.ts'
import type { Asker } from './askpass.ts'
import type { Channel, ChannelStart } from './channel.ts'
import { resolveSshConfig, type SshConfig } from './config.ts'
import { blameOldSsh } from './diagnosis.ts'
import { Entrance } from './entrance.ts'
import { SshError } from './errors.ts'
import { Interview } from './interview.ts'
import { Launcher, type Launch, type Launched } from './launcher.ts'
import { withholdEnvironment, type Withholding } from './send-env.ts'
import { destination, typedDestination, type SshTarget } from './target.ts'

export type { Channel, ChannelStart, SshTarget }

/** What a shell exits with when it cannot parse or find a command. */
const GARBLED_STATUSES = [2, 126, 127]

/** Logins with a ForceCommand that splits our commands into words, losing their quotes and `exec`. */
const takePlainWords = new Set<string>()

type Launching = (entrance: Entrance | undefined) => Promise<Launched>

/** One login to a machine, and the channels and forwards that hang on it. */
export class SshConnection {
  readonly target: SshTarget
  readonly config: SshConfig
  /** False if `enter` leads to a place with a network of its own, which forwards do not reach. */
  sharesNetwork = true
  readonly #launcher: Launcher
  readonly #furtherLogins = new Queue()
  /** The master's socket, when there is a master. */
  readonly #socket: string | undefined
  #interview: Interview
  #withholding!: Withholding
  #first!: Launched
  #furtherLoginRefused = false

  private constructor(target: SshTarget, config: SshConfig, asker: Asker | undefined) {
    this.target = target
    this.config = config
    this.#launcher = new Launcher(target)
    this.#interview = new Interview(target, config.place(target.login), asker)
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
      throw config.canAsk ? error : blameOldSsh(target, config, error)
    }
  }

  get first(): Channel {
    return this.#first.channel
  }

  get master(): { socket: string; logFile: string } | undefined {
    const [socket, { logFile }] = [this.#socket, this.#first]
    return socket === undefined ? undefined : { socket, logFile }
  }

  /** Another channel: over the master, else by a login that needs no person, else `no-channel`. */
  async open(start: ChannelStart): Promise<Channel> {
    if (this.#socket) {
      const args = overMasterArguments(this.#socket, this.config, [])
      const { environment } = this.#withholding
      try {
        const { channel } = await this.#reachPlace(start, (entrance) => {
          const interview = this.#interview.replay()
          return this.#launcher.launch({
            role: 'over-master',
            args,
            environment,
            start,
            entrance,
            interview,
          })
        })
        return channel
      } catch (error) {
        if (!(error instanceof SshError) || error.code !== 'no-channel') throw error
      }
    }
    return (await this.#reachPlace(start, (entrance) => this.logInAgain([], start, entrance)))
      .channel
  }

  /** One at a time, so that a refusal is met once and sshd's MaxStartups never. */
  logInAgain(options: string[], start: ChannelStart, entrance?: Entrance): Promise<Launched> {
    return this.#furtherLogins.run(async () => {
      this.#launcher.assertOpen()
      if (this.#interview.usedOneTimeCode || this.#furtherLoginRefused) throw this.#noChannel()
      const login = this.#login([...standaloneOptions(this.target, this.config), ...options])
      const interview = this.#interview.replay()
      try {
        return await this.#launcher.launch({ ...login, role: 'login', start, entrance, interview })
      } catch (error) {
        if (!(error instanceof SshError && error.needsPerson)) throw error
        this.#furtherLoginRefused = true
        throw this.#noChannel(error)
      }
    })
  }

  /** Ends every ssh process, and removes the sockets and their folder. */
  close(): Promise<void> {
    this.#interview.answers.clear()
    return this.#launcher.dispose()
  }

  async #logIn(start: ChannelStart): Promise<void> {
    const { target, config } = this
    await this.#launcher.listen()
    this.#withholding = await withholdEnvironment(target, config, this.#launcher.path('config'))
    const control = this.#socket ? masterOptions(this.#socket) : standaloneOptions(target, config)
    const role = this.#socket ? 'master' : 'login'
    this.#first = await this.#reachPlace(start, async (entrance) => {
      const interview = (this.#interview = this.#interview.repeat())
      const login = this.#login(control)
      const launched = await this.#launcher.launch({ ...login, role, start, entrance, interview })
      this.sharesNetwork = entrance?.sharesNetwork ?? true
      return launched
    })
  }

  /** Every channel starts here, so that none can miss `enter`. */
  async #reachPlace(start: ChannelStart, launch: Launching): Promise<Launched> {
    const login = typedDestination(this.target)
    if (!this.target.enter?.length && !takePlainWords.has(login)) {
      try {
        return await launch(undefined)
      } catch (error) {
        const status = error instanceof SshError && error.values['status']
        if (!GARBLED_STATUSES.includes(status as number)) throw error
      }
    }
    const launched = await launch(new Entrance(this.target, start))
    if (!this.target.enter?.length) takePlainWords.add(login)
    return launched
  }

  #login(options: string[]): Pick<Launch, 'args' | 'environment'> {
    const { target, config } = this
    const place = destination(target, [...this.#withholding.options(), '--'])
    const args = [...options, ...loginOptions(target, config), ...place]
    return { args, environment: this.#withholding.environment }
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
