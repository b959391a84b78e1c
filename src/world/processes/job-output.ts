import type { Facts } from '../../link/facts.ts'
import type { Both, Range, Segment, Spawn } from '../../link/protocol/commands.ts'
import type { OutputTail } from './output-tail.ts'

/** Enough to show how far a command had come, should the link go for good. */
const GLIMPSE_BYTES = 4096

/** Where a job's output goes on the hub, and so which of it to ask for. */
export interface JobOutput {
  readonly limits: Spawn['limits']
  readonly waits: Spawn['waits']
  readonly pace: { firstMs: number; slowestMs: number }
  /** Nobody reads it before the end, so a poll brings only its last lines. */
  readonly glimpses: boolean
  /** If the machine has more than the last report brought: settles when that is wanted. */
  readonly more?: Promise<unknown> | undefined
  /** Why it cannot be delivered as promised. */
  readonly fault?: string | undefined
  ranges(extent: 'glimpse' | 'whole', maxBytes?: number): Both<Range>
  add(output: Both<Segment[]>): void
  /** `output` is from the last report. */
  finish(output: Both<Segment[]>, end: { isCut: boolean }): void
}

/** Keeps the end of each stream. */
export class TailedOutput implements JobOutput {
  readonly waits = false
  /** Most commands have ended by the first poll, even those that start PowerShell. */
  readonly pace = { firstMs: 1000, slowestMs: 2000 }
  readonly glimpses: boolean
  readonly limits: Spawn['limits']
  readonly #tails: Both<OutputTail>

  constructor(
    tails: Both<OutputTail>,
    { outputDir, system }: Facts,
    job: string,
    glimpses: boolean,
  ) {
    this.glimpses = glimpses
    this.#tails = tails
    this.limits = both(tails, ({ limits: { maxBytes, spill } }) => ({
      spill: Math.max(maxBytes, spill?.maxBytes ?? 0),
      keep: maxBytes,
    }))
    tails[0].file = outputDir && system.paths.join(outputDir, `${job}.stdout`)
    tails[1].file = outputDir && system.paths.join(outputDir, `${job}.stderr`)
  }

  ranges(extent: 'glimpse' | 'whole', maxBytes = Infinity): Both<Range> {
    const isGlimpse = extent === 'glimpse'
    return both(this.#tails, (tail) => ({
      from: isGlimpse || tail.isWhole ? tail.end : 0,
      keep: Math.min(tail.limits.maxBytes, isGlimpse ? GLIMPSE_BYTES : maxBytes),
      most: tail.limits.maxBytes,
    }))
  }

  add(output: Both<Segment[]>): void {
    both(this.#tails, (tail, index) => {
      for (const { startsAt, offset, bytes } of output[index]) {
        // A second segment means that the first is not the whole stream.
        if (startsAt !== 0) tail.file = undefined
        tail.add(bytes, offset)
      }
    })
  }

  finish(output: Both<Segment[]>, { isCut }: { isCut: boolean }): void {
    both(this.#tails, (tail, index) => {
      // With no segment at all, its file was removed.
      tail.isCut = isCut || output[index].length === 0
      if (tail.isCut) tail.file = undefined
    })
  }
}

export function both<From, To>(pair: Both<From>, map: (value: From, index: 0 | 1) => To): Both<To> {
  return [map(pair[0], 0), map(pair[1], 1)]
}
