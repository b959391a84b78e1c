import type { PassThrough } from 'node:stream'
import type { Both, Range, Segment, Spawn } from '../../link/protocol/commands.ts'
import { both, type JobOutput } from './job-output.ts'

/** The machine keeps two segments of a stream, and then holds the command up. */
const SEGMENT_BYTES = 8 * 1024 * 1024
const READ_BYTES = 1024 * 1024

/** Passes on every byte of each stream, no faster than its reader takes them. */
export class PipedOutput implements JobOutput {
  readonly pace = { firstMs: 200, slowestMs: 500 }
  readonly glimpses = false
  readonly waits = true
  readonly limits: Spawn['limits']
  readonly #streams: Both<{ sink: PassThrough; end: number; hasMore: boolean }>
  #isCut = false

  constructor(sinks: Both<PassThrough>) {
    this.#streams = both(sinks, (sink) => ({ sink, end: 0, hasMore: false }))
    this.limits = both(sinks, () => ({ spill: SEGMENT_BYTES, keep: SEGMENT_BYTES }))
  }

  get more(): Promise<unknown> | undefined {
    const behind = this.#streams.filter(({ hasMore }) => hasMore)
    return behind.length === 0 ? undefined : Promise.race(behind.map(({ sink }) => roomIn(sink)))
  }

  get fault(): string | undefined {
    return this.#isCut ? 'part of its output was lost there, perhaps to a full disk' : undefined
  }

  ranges(): Both<Range> {
    return both(this.#streams, ({ sink, end }) => ({
      from: end,
      keep: Number.MAX_SAFE_INTEGER,
      most: sink.writableNeedDrain ? 0 : READ_BYTES,
    }))
  }

  add(output: Both<Segment[]>): void {
    both(this.#streams, (stream, index) => {
      for (const { offset, bytes, endsAt } of output[index]) {
        if (offset > stream.end) {
          this.#isCut ||= !stream.hasMore
          break
        }
        const unseen = bytes.subarray(stream.end - offset)
        stream.end += unseen.length
        stream.hasMore = stream.end < endsAt
        if (unseen.length > 0 && stream.sink.writable) stream.sink.write(unseen)
      }
    })
  }

  finish(output: Both<Segment[]>, { isCut }: { isCut: boolean }): void {
    this.#isCut ||= isCut || output.some((segments) => segments.length === 0)
    if (!this.#isCut) for (const { sink } of this.#streams) sink.end()
  }
}

function roomIn(sink: PassThrough): Promise<void> {
  if (!sink.writableNeedDrain) return Promise.resolve()
  return new Promise((resolve) => {
    const done = (): void => {
      sink.off('drain', done).off('close', done)
      resolve()
    }
    sink.on('drain', done).on('close', done)
  })
}
