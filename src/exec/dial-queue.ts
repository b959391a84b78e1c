/** sshd drops logins once ten are pending (MaxStartups), and a whole fleet shares one relay. */
const AT_ONCE = 8
/** A dial that takes longer is probably to a dead machine, and gives up its place. */
const PATIENCE_MS = 1500

/** Spreads out many logins, without letting dead machines keep the others waiting. */
export class DialQueue {
  readonly #waiting: (() => void)[] = []
  #free = AT_ONCE

  async run<Result>(dial: () => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free--
    else await new Promise<void>((resolve) => this.#waiting.push(resolve))
    const slot = Promise.withResolvers<void>()
    void slot.promise.then(() => this.#release())
    const timer = setTimeout(slot.resolve, PATIENCE_MS)
    try {
      return await dial()
    } finally {
      clearTimeout(timer)
      slot.resolve()
    }
  }

  #release(): void {
    const next = this.#waiting.shift()
    if (next) next()
    else this.#free++
  }
}
