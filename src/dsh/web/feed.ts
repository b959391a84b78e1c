import { hash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Revised } from './protocol.ts'
import type { Input } from './rpc.ts'

/** Some state, such as a round trip or another process's, changes with no event. */
const RECHECK_MS = 1000
const LONGEST_WAIT_MS = 25_000

/** State that pages follow. It is read only while a page waits. */
export class Feed<State extends object> {
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #read: () => State | Promise<State>
  #changes = 0

  constructor(read: () => State | Promise<State>) {
    this.#read = read
  }

  /** Has the state read again at once. */
  readonly changed = (): void => {
    this.#changes++
    this.#events.emit('change')
  }

  /** A method that answers as soon as the state differs from the revision last `seen`. */
  readonly watch = async (input: Input): Promise<Revised<State>> => {
    const seen = input.text('seen')
    const deadline = Date.now() + LONGEST_WAIT_MS
    for (;;) {
      const changes = this.#changes
      const state = await this.#read()
      const revision = hash('sha1', JSON.stringify(state))
      if (revision !== seen || Date.now() > deadline) return { ...state, revision }
      if (changes === this.#changes) await this.#nextChange(input.signal)
    }
  }

  async #nextChange(signal: AbortSignal): Promise<void> {
    const recheck = setTimeout(this.changed, RECHECK_MS).unref()
    await once(this.#events, 'change', { signal }).finally(() => clearTimeout(recheck))
  }
}
