// ssh's prompts: answered from saved secrets where possible, and otherwise by a person.
import { randomUUID } from 'node:crypto'
import type { Asker, Question as SshQuestion } from '../../ssh/askpass.ts'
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

export function askerWith(
  keyringOf: (machine: string) => Keyring | undefined,
  person: Person,
): Asker {
  return async (question, signal) => {
    const subject = subjectOf(question)
    const keyring = keyringOf(question.machine)
    if (subject === undefined || !keyring) {
      return (await person({ ...question, canSave: false, wasSaved: false }, signal))?.text
    }
    const saved = (await keyring.read())[subject]
    // Only once: sending a refused secret again could lock the account.
    if (saved !== undefined && question.attempt === 1) return saved
    const wasSaved = saved !== undefined
    const reply = await person({ ...question, canSave: true, wasSaved }, signal)
    if (reply && (reply.remember || wasSaved)) {
      const { [subject]: _refused, ...others } = await keyring.read()
      await keyring.write(reply.remember ? { ...others, [subject]: reply.text } : others)
    }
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

  readonly ask: Person = ({ attempt, ...asked }, signal) =>
    new Promise((resolve) => {
      const id = randomUUID()
      const giveUp = (): void => settle()
      const timer = setTimeout(giveUp, PATIENCE_MS).unref()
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
