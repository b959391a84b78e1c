/** Runs pieces of work one at a time, in the order given. A failure does not stop the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve()
  #unfinished = 0

  get isIdle(): boolean {
    return this.#unfinished === 0
  }

  run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.#unfinished++
    const result = this.#last.then(work).finally(() => this.#unfinished--)
    this.#last = result.catch(() => {})
    return result
  }
}
