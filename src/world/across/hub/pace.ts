import { setImmediate } from 'node:timers/promises'

const TURN_MS = 4

/**
 * Synchronous calls handle small files several times faster than the thread pool does. A loop of
 * them awaits `pause()` whenever `due`, so that the rest of the process goes on and Stop works.
 */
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
