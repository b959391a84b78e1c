// ssh's prompts: answered from saved secrets where possible, and otherwise by a person.
import { randomUUID } from 'node:crypto'
import type { Asker, Question as SshQuestion, Verdict } from '../../ssh/askpass.ts'
import type { Question } from './protocol.ts'
import { type Keyring, subjectOf } from './secrets.ts'

/** sshd gives a login two minutes by default, so a later answer would be of no use. */
const PATIENCE_MS = 120_000

export interface Reply {
  text: string
  remember: boolean
}

/** `undefined` declines. */
export type Person = (
  question: SshQuestion & Pick<Question, 'canSave' | 'wasSaved'>,
  signal: AbortSignal,
) => Promise<Reply | undefined>

/** A secret is saved only once it has been accepted, and forgotten as soon as it is refused. */
export function askerWith(
  keyringOf: (question: SshQuestion) => Keyring | undefined,
  person: Person,
  warn: (error: unknown) => void,
): Asker {
  /** Secrets that were saved until they were refused, so that their successors are saved too. */
  const forgotten = new Set<string>()
  return async (question, signal) => {
    const subject = subjectOf(question)
    const keyring = keyringOf(question)
    if (subject === undefined || !keyring) {
      return (await person({ ...question, canSave: false, wasSaved: false }, signal))?.text
    }
    const key = `${question.machineId} ${subject}`
    const on = (expected: Verdict, work: () => Promise<void>): void =>
      void question.verdict
        .then((verdict) => (verdict === expected ? work() : undefined))
        .catch(warn)

    const saved = (await keyring.read())[subject]
    if (saved !== undefined && question.attempt === 1) {
      on('refused', () => {
        forgotten.add(key)
        return keyring.put(subject, undefined)
      })
      return saved
    }
    const wasSaved = saved !== undefined || forgotten.has(key)
    const reply = await person({ ...question, canSave: true, wasSaved }, signal)
    on('accepted', async () => {
      forgotten.delete(key)
      if (reply?.remember) await keyring.put(subject, reply.text)
    })
    return reply?.text
  }
}

/** The questions that wait for someone at a browser. Any tab may answer. */
export class BrowserQuestions {
  readonly #waiting = new Map<string, { question: Question; settle: (reply?: Reply) => void }>()
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  list(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question)
  }

  readonly ask: Person = ({ attempt, verdict: _verdict, place: _place, ...asked }, signal) =>
    new Promise((resolve) => {
      const id = randomUUID()
      const giveUp = (): void => settle()
      // A sign-in takes no answer, and ssh knows how long to wait for one.
      const timer = asked.kind === 'sign-in' ? undefined : setTimeout(giveUp, PATIENCE_MS).unref()
      const settle = (reply?: Reply): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', giveUp)
        this.#waiting.delete(id)
        this.#onChange()
        resolve(reply)
      }
      if (signal.aborted) return giveUp()
      signal.addEventListener('abort', giveUp)
      this.#waiting.set(id, { question: { ...asked, id, wasRefused: attempt > 1 }, settle })
      this.#onChange()
    })

  /** A question that another tab has answered, or that ssh has given up on, is simply gone. */
  settle(id: string, reply?: Reply): void {
    this.#waiting.get(id)?.settle(reply)
  }

  declineAll(): void {
    for (const { settle } of this.#waiting.values()) settle()
  }
}
