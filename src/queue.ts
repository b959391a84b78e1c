/** Runs pieces of work one at a time, in the order given. A failure does not stop the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve()

  run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#last.then(work)
    this.#last = result.catch(() => {})
    return result
  }
}
