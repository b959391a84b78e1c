// A copy that is cut waits for its link and starts again, which sends only what has not landed.
import { setTimeout as sleep } from 'node:timers/promises'
import { LinkError } from '../link/errors.ts'
import { settlesWithin } from '../link/waiting.ts'
import { SshError } from '../ssh/errors.ts'
import type { CopyProgress } from './send/meter.ts'

const MAX_OUTAGE_MS = 10 * 60_000
const REDIAL_MS = 1000
/** A try that took longer had the laptop asleep, which does not count as waiting. */
const LONGEST_DIAL_MS = 30_000
/** Drops in a row after which just as much was left to send. */
const MAX_FRUITLESS_DROPS = 5
const MAX_TIDYING_MS = 15_000

/** The link went while a program of the copy ran on the machine. */
export class CopyCut extends LinkError {
  /** Settles once that program has ended, and so has put aside what it had received. */
  readonly tidied: Promise<unknown> | undefined

  constructor(machine: string, tidied?: Promise<unknown>) {
    const detail = 'the copy was cut short, but no file is half written. Run it again for the rest'
    const { message, code, values } = LinkError.dropped(machine, detail, true)
    super(message, { code, values, sent: true })
    this.tidied = tidied
  }
}

export interface DropOptions {
  onProgress?: ((progress: CopyProgress) => void) | undefined
  /** Called once for each outage. */
  onOutage?: ((machine: string) => void) | undefined
  /** Called at a Stop, with where the beginning of a large file is kept. */
  onPartLeft?: ((place: string) => void) | undefined
  signal?: AbortSignal | undefined
}

export interface Attempt extends DropOptions {
  followsDrop: boolean
}

/** @param connect If this fails at the start, so does the copy. */
export async function acrossDrops<Sites, Result>(
  { onProgress, onOutage, signal }: DropOptions,
  connect: () => Promise<Sites>,
  work: (sites: Sites, attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  let sites = await connect()
  let left = 0
  const noteProgress = (progress: CopyProgress): void => {
    left = progress.totalBytes + progress.totalFiles
    onProgress?.(progress)
  }
  for (let fruitless = 0, followsDrop = false; ; followsDrop = true) {
    const leftBefore = left
    try {
      return await work(sites, { onProgress: noteProgress, followsDrop })
    } catch (error) {
      signal?.throwIfAborted()
      if (!isDrop(error)) throw error
      const machine = String(error.values.machine)
      const cut = error instanceof CopyCut ? error : new CopyCut(machine)
      fruitless = left === leftBefore ? fruitless + 1 : 1
      if (fruitless === MAX_FRUITLESS_DROPS) throw cut
      onOutage?.(machine)
      sites = await onceBack(connect, cut, signal)
    }
  }
}

async function onceBack<Sites>(
  connect: () => Promise<Sites>,
  cut: CopyCut,
  signal: AbortSignal | undefined,
): Promise<Sites> {
  for (let waitedMs = 0; waitedMs < MAX_OUTAGE_MS;) {
    const askedAt = performance.now()
    const sites = await connect().catch((error: unknown) => {
      if (!isDrop(error)) throw error
    })
    if (sites !== undefined) {
      if (cut.tidied) await settlesWithin(cut.tidied, MAX_TIDYING_MS)
      return sites
    }
    await sleep(REDIAL_MS, undefined, { signal })
    waitedMs += Math.min(performance.now() - askedAt, LONGEST_DIAL_MS)
  }
  throw cut
}

/** Whether the fault is the link's, and may pass by itself. */
export function isDrop(error: unknown): error is LinkError | SshError {
  if (error instanceof SshError) return error.retryable
  const codes = ['link-dropped', 'link-disconnected', 'command-not-sent']
  return error instanceof LinkError && codes.includes(error.code)
}

/** For a `catch` that makes do without an answer. A drop or a Stop is no answer, and is passed on. */
export function orElse<Fallback>(
  fallback: Fallback,
  signal?: AbortSignal,
): (error: unknown) => Fallback {
  return (error) => {
    if (isDrop(error) || signal?.aborted) throw error
    return fallback
  }
}
