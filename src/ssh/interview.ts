import { printable } from '../printable.ts'
import type { Asker, Question, QuestionKind as Kind, Verdict } from './askpass.ts'
import type { Place } from './config.ts'
import { SshError } from './errors.ts'
import { typedDestination, type SshTarget } from './target.ts'

/** What each kind of question wants, and how to be spared it. */
const WANTS: Record<Exclude<Kind, 'host-key'>, [what: string, otherwise: string]> = {
  password: ['a password', 'install a key there with `ssh-copy-id`'],
  passphrase: ["a key's passphrase", 'load the key with `ssh-add`'],
  code: ['a one-time code', 'set `multiplex: false` to share a ControlMaster that you have opened'],
  sudo: ['a password for sudo', 'allow that command with NOPASSWD in sudoers'],
  'sign-in': ['a sign-in', 'sign in with ssh first'],
}

/**
 * ssh passes nothing but the text. Its own prompts are known by how they start, which since 8.5
 * a server cannot imitate. What is not recognised counts as a code: asked, and never remembered.
 */
export function promptKind(prompt: string): Kind {
  if (/^(The authenticity of host|Warning: the \S+ host key for)/.test(prompt)) return 'host-key'
  if (/^Enter (passphrase|PIN) for /.test(prompt)) return 'passphrase'
  if (/^[^(].*@\S+'s password: $/.test(prompt)) return 'password'
  const words = prompt.replace(/^\([^)]+\) /, '')
  const once = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words)
  return !once && /password|密码/i.test(words) ? 'password' : 'code'
}

interface Asked {
  kind: Kind
  attempt: number
  judge: (verdict: Verdict) => void
}

/** The prompts of one ssh process. */
export class Interview {
  /** By prompt, what a later ssh of this connection may say again without asking. */
  readonly answers = new Map<string, string>()
  usedOneTimeCode = false
  /** By prompt, its latest asking. */
  readonly #asked = new Map<string, Asked>()
  #lastAnswered: Asked | undefined
  /** Why a key was passed over, in case no other gets in. */
  #lockedKey: SshError | undefined
  readonly #target: SshTarget
  readonly #place: Place
  readonly #person: Asker | undefined
  readonly #known: ReadonlyMap<string, string>

  constructor(
    target: SshTarget,
    place: Place,
    person: Asker | undefined,
    known = new Map<string, string>(),
  ) {
    this.#target = target
    this.#place = place
    this.#person = person
    this.#known = known
  }

  get hasPerson(): boolean {
    return this.#person !== undefined
  }

  /** For a further ssh, which is given this one's answers once, and otherwise troubles nobody. */
  replay(): Interview {
    return new Interview(this.#target, this.#place, undefined, this.answers)
  }

  /** The same, for an ssh that takes this one's place, and so may ask for what is missing. */
  repeat(): Interview {
    return new Interview(this.#target, this.#place, this.#person, this.answers)
  }

  /** Settles when the person gives up. */
  async showSignIn(prompt: string, withdrawn: AbortSignal): Promise<void> {
    await this.#ask(
      { kind: 'sign-in', prompt, attempt: 1, verdict: Promise.resolve('unknown') },
      withdrawn,
    )
  }

  /** Throws when the login has to stop: ssh would take a refusal for an empty password and try it. */
  async answer(
    rawPrompt: string,
    signal: AbortSignal,
    { kind = promptKind(rawPrompt), preamble }: { kind: Kind | undefined; preamble: string },
  ): Promise<string | undefined> {
    const { hostKeyPolicy } = this.#target
    if (rawPrompt.startsWith('Accept updated hostkeys?')) return 'no'
    // Jump hosts do not get our options, so the policy reaches them here.
    if (kind === 'host-key' && hostKeyPolicy === 'strict') throw hostKeyUnknown(this.#target)
    if (kind === 'host-key' && hostKeyPolicy === 'accept-new' && rawPrompt.startsWith('The'))
      return 'yes'

    const prompt = printable(rawPrompt)
    const before = this.#asked.get(prompt)
    before?.judge('refused')
    const attempt = (before?.attempt ?? 0) + 1
    const { promise: verdict, resolve: judge } = Promise.withResolvers<Verdict>()
    const asked = { kind, attempt, judge }
    this.#asked.set(prompt, asked)
    // A code may have to be fetched from a page that the server has just named.
    const shown = kind === 'code' && preamble ? `${preamble}\n${prompt}` : prompt
    const known = attempt === 1 ? this.#known.get(prompt) : undefined
    const answer = known ?? (await this.#ask({ kind, prompt: shown, attempt, verdict }, signal))

    if (kind === 'host-key') {
      if (!acceptsHostKey(prompt, answer)) throw hostKeyUnknown(this.#target)
      this.answers.set(prompt, 'yes')
      return 'yes'
    }
    if (answer === undefined) {
      judge('unknown')
      const error = attempt > 1 ? this.#wrongAnswer(kind) : this.unanswered(kind)
      if (kind !== 'passphrase') throw error
      this.#lockedKey = error
      return undefined
    }
    this.#lastAnswered = asked
    if (kind === 'code') this.usedOneTimeCode = true
    else this.answers.set(prompt, answer)
    return answer
  }

  /** All the answers so far were right. */
  passed(): void {
    this.#judgeAll('accepted')
    this.#lastAnswered = undefined
  }

  /** Returns the real cause of `error`, where the questions tell more than ssh does. */
  failed(error: unknown): unknown {
    const last = this.#lastAnswered
    const refused = error instanceof SshError && error.code === 'refused-login'
    const wrong = refused && last !== undefined && mayBeWrong(last, String(error.values['detail']))
    if (wrong) last.judge('refused')
    // As in `sudo docker exec`, where sudo let the next program speak.
    const gotPast = error instanceof SshError && error.code === 'container-stopped'
    this.#judgeAll(gotPast ? 'accepted' : 'unknown')
    if (wrong) return this.#wrongAnswer(last.kind as keyof typeof WANTS)
    return (refused && this.#lockedKey) || error
  }

  #ask(
    question: Omit<Question, 'machine' | 'machineId' | 'place'>,
    signal: AbortSignal,
  ): ReturnType<Asker> | undefined {
    const { id: machineId, name: machine, enter = [] } = this.#target
    const place = question.kind === 'sudo' ? [...this.#place, ...enter] : this.#place
    return this.#person?.({ machineId, machine, place, ...question }, signal)
  }

  #judgeAll(verdict: Verdict): void {
    for (const { judge } of this.#asked.values()) judge(verdict)
  }

  #wrongAnswer(asked: keyof typeof WANTS): SshError {
    const { name: machine } = this.#target
    const message = `${machine} asked for ${WANTS[asked][0]} and did not accept the answer: check it and the user name, and connect again.`
    return new SshError('wrong-answer', message, { values: { machine, asked } })
  }

  unanswered(asked: keyof typeof WANTS): SshError {
    const { name: machine } = this.#target
    const [what, otherwise] = WANTS[asked]
    const message = `${machine} needs ${what} and nobody gave one: connect from a terminal or dsh web to answer, or ${otherwise}.`
    return new SshError('needs-person', message, { values: { machine, asked } })
  }
}

/** A right passphrase is not asked again, and a right password leaves only other methods to try. */
function mayBeWrong({ kind, attempt }: Asked, refusal: string): boolean {
  if (attempt >= 3 || kind === 'sudo') return true
  return kind !== 'passphrase' && /\(.*(password|keyboard-interactive).*\)|Too many/.test(refusal)
}

export function hostKeyUnknown(target: SshTarget): SshError {
  const { name: machine, hostKeyPolicy } = target
  const login = typedDestination(target)
  const otherwise = hostKeyPolicy === 'ask' ? ', or set `hostKeyPolicy: accept-new`' : ''
  return new SshError(
    'host-key-unknown',
    `The host key of ${machine} is not trusted yet: run \`ssh ${login}\` once and check its fingerprint${otherwise}.`,
    { values: { machine, login } },
  )
}

/** As in ssh, pasting the fingerprint is a yes. */
function acceptsHostKey(prompt: string, answer = ''): boolean {
  const typed = answer.trim()
  return /^y(es)?$/i.test(typed) || typed === /SHA256:[\w+/]+/.exec(prompt)?.[0]
}
