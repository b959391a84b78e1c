/** Keeps asking about a job, for as long as it takes and across dropped links. */
import { setTimeout as sleep } from 'node:timers/promises'
import { LinkError } from '../link/errors.ts'
import type { World } from '../world/world.ts'
import { identityOf, type KeptJob, type LogPiece } from './job.ts'
import { KeptJobs } from './jobs.ts'

const FIRST_PAUSE_MS = 200
const LONGEST_PAUSE_MS = 2000

export interface Following {
  signal: AbortSignal
  /** Called once for each outage. */
  onOutage?: (() => void) | undefined
}

/** Each piece of the log from an offset, to its present end or, with `toTheEnd`, to the job's. */
export async function* logPieces(
  world: World,
  name: string,
  { from, toTheEnd, ...following }: Following & { from: number; toTheEnd: boolean },
): AsyncGenerator<LogPiece> {
  const ask = asker(world, name, following)
  let pauseMs = FIRST_PAUSE_MS
  let end = Infinity
  for (;;) {
    const piece = await ask(from)
    yield piece
    from = piece.start + piece.bytes.length
    if (!toTheEnd || piece.job.state !== 'running') end = Math.min(end, piece.total)
    if (from >= end) return
    if (from < piece.total) continue
    pauseMs = piece.bytes.length > 0 ? FIRST_PAUSE_MS : longer(pauseMs)
    await sleep(pauseMs, undefined, { signal: following.signal })
  }
}

/** The job once it has ended, or as it was last seen when the time ran out. */
export async function waitForJob(
  world: World,
  name: string,
  { timeoutMs, ...following }: Following & { timeoutMs: number | undefined },
): Promise<KeptJob> {
  const timeUp = timeoutMs === undefined ? [] : [AbortSignal.timeout(timeoutMs)]
  const signal = AbortSignal.any([following.signal, ...timeUp])
  const ask = asker(world, name, { ...following, signal })
  let job: KeptJob | undefined
  try {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = longer(pauseMs)) {
      job = (await ask(0, 0)).job
      if (job.state !== 'running') return job
      await sleep(pauseMs, undefined, { signal })
    }
  } catch (error) {
    if (!timeUp[0]?.aborted) throw error
    return job ?? (await new KeptJobs(world, following.signal).log(name, 0, 0)).job
  }
}

function asker(
  world: World,
  name: string,
  { signal, onOutage }: Following,
): (from: number, length?: number) => Promise<LogPiece> {
  const jobs = new KeptJobs(world, signal)
  let first: KeptJob | undefined
  return async (from, length) => {
    for (let attempt = 0; ; attempt++) {
      try {
        const piece = await jobs.log(name, from, length)
        first ??= piece.job
        if (identityOf(piece.job) === identityOf(first)) return piece
        throw new Error(`${world.machine.name}:${name} has ended, and a new job has its name.`)
      } catch (error) {
        const { state } = world.link
        const passing =
          state === 'reconnecting' || (state === 'connected' && error instanceof LinkError)
        if (!passing || signal.aborted) throw error
        if (attempt === 0) onOutage?.()
        await sleep(LONGEST_PAUSE_MS, undefined, { signal })
      }
    }
  }
}

const longer = (pauseMs: number): number => Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)
