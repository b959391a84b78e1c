import { setImmediate } from 'node:timers/promises'

const TURN_MS = 4

/** A long loop awaits `pause()` whenever `due`, so that the hub stays responsive and Stop works. */
export class Pace {
  readonly #signal: AbortSignal | undefined
  #until = 0

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal
  }

  get due(): boolean {
    return performance.now() >= this.#until
  }

  async pause(): Promise<void> {
    await setImmediate()
    this.#signal?.throwIfAborted()
    this.#until = performance.now() + TURN_MS
  }
}

/** Work that yields wherever it could be paused. */
export type Work<Result> = Generator<void, Result>

/** Runs long work in short turns, so that the hub stays responsive and an abort is heard. */
export async function paced<Result>(work: Work<Result>, signal: AbortSignal): Promise<Result> {
  const pace = new Pace(signal)
  for (;;) {
    if (pace.due) await pace.pause()
    const step = work.next()
    if (step.done) return step.value
  }
}
