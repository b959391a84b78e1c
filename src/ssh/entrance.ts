import { randomBytes } from 'node:crypto'
import { packagedScript } from '../packaged.ts'
import { lastLine } from '../printable.ts'
import { shellQuote } from '../shell-quote.ts'
import type { ChannelStart } from './channel.ts'
import type { Failure } from './diagnosis.ts'
import { SshError } from './errors.ts'
import type { SshTarget } from './target.ts'
import { joinWords } from './words.ts'

/** What Docker, Podman, kubectl and Apptainer, and then Slurm, say of a place that has gone. */
const CONTAINER_STOPPED =
  /^.*(is (not running|paused|restarting)|no such container|state improper|pods? .*not found|container not found|completed pod|no instance found).*/im
const ALLOCATION_ENDED = /^.*(invalid job id|job .*has expired|already completing).*/im

const REPORT = /farhand-(login|entered|place|no-script)\b(.*)\n/g

export interface Doorman {
  send(input: string | Buffer): void
  askSudoPassword(prompt: string): Promise<string | undefined>
}

/**
 * One channel's way from the login to the place. ssh runs a few plain words, which every login shell
 * and ForceCommand takes alike. That shell runs `enter`, and the one beyond it runs the command.
 */
export class Entrance {
  /** What to start in place of the channel's own command. */
  readonly start: ChannelStart
  readonly #inner: ChannelStart
  readonly #target: SshTarget
  /** Only the sudo that we started knows it, so no container can ask for the host's password. */
  readonly #sudoMark = randomBytes(8).toString('hex')
  /** By stage, the network that it reported. */
  readonly #reached = new Map<string, string>()
  #sudoPrompts = 0

  constructor(target: SshTarget, inner: ChannelStart) {
    this.#target = target
    this.#inner = inner
    const leave = `leave ${this.#withSudoPrompt(target.enter ?? [])
      .map(remoteWord)
      .join(' ')}`
    // The blank line feeds a start-up file that asks a question. A shell that a start-up file put
    // in our place has no $1, so it runs none of this.
    const input = `\n{ [ "$1" = enter ] && eval "$(printf %b ${shellQuote(program(leave))})"; }\n`
    this.start = { ...inner, command: '/bin/sh -s enter', input, tty: false }
  }

  get leftLogin(): boolean {
    return this.#reached.has('login')
  }

  get sharesNetwork(): boolean {
    return this.#reached.get('login') === this.#reached.get('place')
  }

  /** Goes on as far as `output`, the latest that the channel has printed, allows. */
  follow(output: string, doorman: Doorman): void {
    for (const [, stage = '', network = ''] of output.matchAll(REPORT)) {
      if (this.#reached.has(stage)) continue
      this.#reached.set(stage, network)
      if (stage !== 'entered') continue
      const { tty, command, input } = this.#inner
      const arrive = `${tty ? 'arrive_on_terminal' : 'arrive'} ${shellQuote(command)}`
      doorman.send(Buffer.concat([Buffer.from(`${program(arrive)}\n`), Buffer.from(input)]))
    }
    const prompts = [...output.matchAll(this.#sudoPrompt())]
    if (prompts.length <= this.#sudoPrompts || this.#reached.has('entered')) return
    this.#sudoPrompts = prompts.length
    void doorman
      .askSudoPassword(`[sudo] password for ${prompts.at(-1)?.[1]}: `)
      .then((password) => password !== undefined && doorman.send(`${password}\n`))
  }

  /** `undefined` unless the fault lies between the login and the place. */
  diagnose({ output, timedOut, exitCode }: Failure): SshError | undefined {
    const { name: machine, enter = [], connectTimeoutSeconds } = this.#target
    if (this.#reached.has('no-script')) {
      const message = `A terminal on ${machine} needs the program \`script\` there: install util-linux.`
      return new SshError('no-terminal', message, { values: { machine } })
    }
    if (enter.length === 0 || !this.leftLogin || this.#reached.has('entered')) return undefined

    const said = output.replaceAll(REPORT, '').replaceAll(this.#sudoPrompt(), '')
    const [stopped, ended] = [CONTAINER_STOPPED.exec(said), ALLOCATION_ENDED.exec(said)]
    const detail = lastLine((stopped ?? ended)?.[0] ?? said)
    const command = joinWords(enter)
    const options = { values: { machine, command, detail } }
    const words = detail && ` (${detail})`
    if (stopped) {
      const message = `The container of ${machine} is not running${words}: start it again.`
      return new SshError('container-stopped', message, options)
    }
    if (ended) {
      const message = `The allocation of ${machine} has ended${words}: get a new one, and put its number in the machine's \`enter\`.`
      return new SshError('allocation-ended', message, options)
    }
    // In any language, as in "sudo: 3 incorrect password attempts".
    if (this.#sudoPrompts > 0 && new RegExp(`^sudo\\W+${this.#sudoPrompts} `).test(detail)) {
      return new SshError('refused-login', `sudo on ${machine} refused the password.`, options)
    }
    // ssh's own status for a link that dropped. Podman uses it too, but says why.
    if (!timedOut && detail === '' && (exitCode === null || exitCode === 255)) return undefined
    const fault = timedOut ? `led nowhere within ${connectTimeoutSeconds} s` : 'failed'
    const message = `Logged in to the host of ${machine}, but \`${command}\` ${fault}${words}: check that \`${command} sh\` works there with no terminal.`
    // A link that stalls here looks the same, unless the command has spoken.
    const retryable = timedOut && detail === ''
    return new SshError(timedOut ? 'enter-hangs' : 'enter-failed', message, {
      ...options,
      retryable,
    })
  }

  /** With no terminal, sudo has to be told to read a password from its input. */
  #withSudoPrompt(enter: readonly string[]): readonly string[] {
    const sudo = enter.findIndex((word) => /(^|\/)sudo$/.test(word))
    return sudo < 0 ? enter : enter.toSpliced(sudo + 1, 0, '-S', '-p', `<${this.#sudoMark} %p>`)
  }

  #sudoPrompt(): RegExp {
    return new RegExp(`<${this.#sudoMark} ([^>]*)>`, 'g')
  }
}

/** `~/` is the login's home. Nothing else is expanded. */
function remoteWord(word: string): string {
  return word.startsWith('~/') ? `~/${shellQuote(word.slice(2))}` : shellQuote(word)
}

/** enter.sh and one call, as a line for `printf %b`. */
function program(call: string): string {
  return `${packagedScript('src/ssh/enter.sh')}\n${call}`
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', '\\n')
}
