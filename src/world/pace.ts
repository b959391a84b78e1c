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
