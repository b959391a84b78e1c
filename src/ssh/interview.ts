import { printable } from '../printable.ts'
import type { Asker, Question } from './askpass.ts'
import { SshError } from './errors.ts'
import { typedDestination, type SshTarget } from './target.ts'

const NOUNS: Record<Question['kind'], string> = {
  password: 'a password',
  passphrase: "a key's passphrase",
  code: 'a one-time code',
  'host-key': 'its host key to be confirmed',
}

/**
 * ssh passes nothing but the text. Its own prompts are known by how they start, which since 8.5
 * a server cannot imitate. What is not recognised counts as a code: asked, and never remembered.
 */
export function promptKind(prompt: string): Question['kind'] {
  if (/^(The authenticity of host|Warning: the \S+ host key for)/.test(prompt)) return 'host-key'
  if (/^Enter (passphrase|PIN) for /.test(prompt)) return 'passphrase'
  if (/^\S+'s password: $/.test(prompt)) return 'password'
  const words = prompt.replace(/^\(\S+\) /, '')
  const once = /one.?time|otp|token|code|\boath\b|动态|验证码/i.test(words)
  return !once && /password|密码/i.test(words) ? 'password' : 'code'
}

/** The prompts of one login. */
export class Interview {
  /** By prompt, what a later login of this connection may say again without asking. */
  readonly answers = new Map<string, string>()
  usedOneTimeCode = false
  /** Why a key was passed over, in case no other gets in. */
  lockedKey: SshError | undefined
  readonly #attempts = new Map<string, number>()
  readonly #target: SshTarget
  readonly #asker: Asker | undefined

  constructor(target: SshTarget, asker: Asker | undefined) {
    this.#target = target
    this.#asker = asker
  }

  /** An asker for further logins, which repeats this one's answers once and troubles nobody. */
  replay(): Asker {
    return async ({ prompt, attempt }) => (attempt === 1 ? this.answers.get(prompt) : undefined)
  }

  /** Throws when the login has to stop: ssh would take a refusal for an empty password and try it. */
  async answer(rawPrompt: string, signal: AbortSignal): Promise<string | undefined> {
    const { name: machine, hostKeyPolicy } = this.#target
    if (rawPrompt.startsWith('Accept updated hostkeys?')) return 'no'
    const kind = promptKind(rawPrompt)
    // Jump hosts do not get our options, so the policy reaches them here.
    if (kind === 'host-key' && hostKeyPolicy === 'strict') throw hostKeyUnknown(this.#target)
    if (hostKeyPolicy === 'accept-new' && rawPrompt.startsWith('The authenticity')) return 'yes'

    const prompt = printable(rawPrompt)
    const attempt = (this.#attempts.get(prompt) ?? 0) + 1
    this.#attempts.set(prompt, attempt)
    const answer = await this.#asker?.({ machine, kind, prompt, attempt }, signal)

    if (kind === 'host-key') {
      if (!acceptsHostKey(prompt, answer)) throw hostKeyUnknown(this.#target)
      this.answers.set(prompt, 'yes')
      return 'yes'
    }
    if (answer === undefined) {
      if (kind !== 'passphrase') throw this.#unanswered(kind, attempt)
      this.lockedKey = this.#unanswered(kind, attempt)
    } else if (kind === 'code') this.usedOneTimeCode = true
    else this.answers.set(prompt, answer)
    return answer
  }

  #unanswered(kind: Question['kind'], attempt: number): SshError {
    const { name } = this.#target
    if (attempt > 1) {
      const message = `${name} asked for ${NOUNS[kind]} and the answer was not accepted: check it and connect again.`
      return new SshError('refused-login', message)
    }
    const fix = {
      password: 'install a key there with `ssh-copy-id`',
      passphrase: 'load the key with `ssh-add`',
      code: 'set `multiplex: false` to share a ControlMaster that you have opened',
    }[kind as 'password' | 'passphrase' | 'code']
    const message = `${name} needs ${NOUNS[kind]} and nobody gave one: connect from a terminal or dsh web to answer, or ${fix}.`
    return new SshError('needs-person', message)
  }
}

export function hostKeyUnknown(target: SshTarget): SshError {
  const { name, hostKeyPolicy } = target
  const otherwise = hostKeyPolicy === 'ask' ? ', or set `hostKeyPolicy: accept-new`' : ''
  return new SshError(
    'host-key-unknown',
    `The host key of ${name} is not trusted yet: run \`ssh ${typedDestination(target)}\` once and check its fingerprint${otherwise}.`,
  )
}

/** As in ssh, pasting the fingerprint is a yes. */
function acceptsHostKey(prompt: string, answer = ''): boolean {
  const typed = answer.trim()
  return /^y(es)?$/i.test(typed) || typed === /SHA256:[\w+/]+/.exec(prompt)?.[0]
}
