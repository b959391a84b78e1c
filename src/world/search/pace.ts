import { setImmediate } from 'node:timers/promises'

const TURN_MS = 10

/** Work that yields wherever it could be paused. */
export type Work<Result> = Generator<void, Result>

/** Runs long work in short turns, so that the hub stays responsive and an abort is heard. */
export async function paced<Result>(work: Work<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    signal.throwIfAborted()
    for (const until = performance.now() + TURN_MS; performance.now() < until;) {
      const step = work.next()
      if (step.done) return step.value
    }
    await setImmediate()
  }
}
