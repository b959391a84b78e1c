import { Pace } from '../pace.ts'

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
