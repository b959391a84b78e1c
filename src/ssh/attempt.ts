import { printable } from '../printable.ts'
import type { QuestionKind } from './askpass.ts'
import type { Interview } from './interview.ts'

/** A banner with a link is most often a legal notice, which a login passes at once. */
const SIGN_IN_LOOK_MS = 1500
/** About as long as sign-in links last. */
const SIGN_IN_PATIENCE_MS = 10 * 60_000

/** The wait for one marker, under a deadline that starts afresh after each wait for a person. */
export class Attempt {
  timedOut = false
  failure: { reason: unknown } | undefined
  onGiveUp = (): void => {}
  readonly #interview: Interview
  readonly #over = new AbortController()
  readonly #timer: NodeJS.Timeout
  #asking = false
  /** What a login has printed, if it holds a link. */
  #signInText = async (): Promise<string> => ''
  #lastSignInText = ''
  #signIn: AbortController | undefined

  constructor(interview: Interview, timeoutMs: number) {
    this.#interview = interview
    this.#timer = setTimeout(() => {
      if (this.#asking || this.#signIn) return
      this.timedOut = true
      this.onGiveUp()
    }, timeoutMs)
  }

  get over(): AbortSignal {
    return this.#over.signal
  }

  async ask(prompt: string, kind?: QuestionKind): Promise<string | undefined> {
    this.#asking = true
    try {
      const preamble = (this.#lastSignInText = await this.#signInText())
      this.#withdrawSignIn()
      return await this.#interview.answer(prompt, this.over, { kind, preamble })
    } catch (error) {
      this.fail(error)
      return undefined
    } finally {
      this.#asking = false
      this.#restartDeadline()
    }
  }

  /** Shows a person what a login that does not go on has said, if it sends them to a web page. */
  watchForSignIn(saidBeforeLogin: () => Promise<string>): void {
    this.#signInText = async () => {
      const said = printable(await saidBeforeLogin()).trim()
      // A row of dots that grows is no news.
      return /https?:\/\/\S/.test(said) ? said.replace(/\.{2,}$/, '') : ''
    }
    const looking = setInterval(() => void this.#lookForSignIn(), SIGN_IN_LOOK_MS)
    this.over.addEventListener('abort', () => clearInterval(looking))
  }

  fail(reason: unknown): void {
    if (this.over.aborted) return
    this.failure ??= { reason }
    this.onGiveUp()
  }

  end(): void {
    clearTimeout(this.#timer)
    this.#over.abort()
  }

  async #lookForSignIn(): Promise<void> {
    const text = await this.#signInText()
    if (this.#asking || this.over.aborted || text === this.#lastSignInText) return
    this.#lastSignInText = text
    this.#withdrawSignIn()
    if (text === '' || !this.#interview.hasPerson) return
    this.#signIn = new AbortController()
    const withdrawn = AbortSignal.any([this.#signIn.signal, this.over])
    const giveUp = (): void => {
      if (!withdrawn.aborted) this.fail(this.#interview.unanswered('sign-in'))
    }
    const patience = setTimeout(giveUp, SIGN_IN_PATIENCE_MS)
    withdrawn.addEventListener('abort', () => clearTimeout(patience))
    await this.#interview.showSignIn(text, withdrawn).then(giveUp, giveUp)
  }

  #withdrawSignIn(): void {
    if (!this.#signIn) return
    this.#signIn.abort()
    this.#signIn = undefined
    this.#restartDeadline()
  }

  #restartDeadline(): void {
    if (!this.over.aborted) this.#timer.refresh()
  }
}
