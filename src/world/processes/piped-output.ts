import { pipeline, type PassThrough, type Readable } from 'node:stream'
import { constants, createGunzip } from 'node:zlib'
import type { Link } from '../../link/link.ts'
import { fileFrom } from '../../link/posix/dialect.ts'
import type { Both, Range, Segment, Spawn } from '../../link/protocol/commands.ts'
import { SshError } from '../../ssh/errors.ts'
import { both, type JobOutput } from './job-output.ts'

/** The machine keeps two segments of a stream, and then holds the command up. */
const SEGMENT_BYTES = 16 * 1024 * 1024
const READ_BYTES = 256 * 1024
/** A lane pays for each piece, so a backlog of this size is worth a channel of its own. */
const WORTH_A_CHANNEL_BYTES = 1024 * 1024

interface Stream {
  sink: PassThrough
  /** Of its first segment on the machine. */
  file: string
  /** The offset of the next byte. */
  end: number
  hasMore: boolean
  catchingUp?: Promise<void> | undefined
}

/** Passes on every byte of each stream, no faster than its reader takes them. */
export class PipedOutput implements JobOutput {
  readonly pace = { firstMs: 200, slowestMs: 500 }
  readonly glimpses = false
  readonly waits = true
  readonly limits: Spawn['limits']
  readonly #link: Link
  readonly #streams: Both<Stream>
  #hasChannels = true
  #isCut = false

  constructor(sinks: Both<PassThrough>, link: Link, job: string) {
    const files = ['stdout', 'stderr'].map((name) => `${link.facts?.outputDir}/${job}.${name}`)
    this.#link = link
    this.#streams = both(sinks, (sink, at) => ({ sink, file: files[at]!, end: 0, hasMore: false }))
    this.limits = both(sinks, () => ({ spill: SEGMENT_BYTES, keep: SEGMENT_BYTES }))
  }

  get more(): Promise<unknown> | undefined {
    const behind = this.#streams.filter(({ hasMore }) => hasMore)
    const turns = behind.map(({ catchingUp, sink }) => catchingUp ?? roomIn(sink))
    return turns.length === 0 ? undefined : Promise.race(turns)
  }

  get fault(): string | undefined {
    return this.#isCut ? 'part of its output was lost there, perhaps to a full disk' : undefined
  }

  ranges(): Both<Range> {
    return both(this.#streams, ({ sink, end, catchingUp }) => ({
      from: end,
      keep: Number.MAX_SAFE_INTEGER,
      most: catchingUp || sink.writableNeedDrain ? 0 : READ_BYTES,
    }))
  }

  add(output: Both<Segment[]>): void {
    both(this.#streams, (stream, index) => {
      for (const { startsAt, endsAt, offset, bytes } of output[index]) {
        if (offset > stream.end) {
          this.#isCut ||= !stream.hasMore
          break
        }
        passOn(stream, offset, bytes)
        stream.hasMore = stream.end < endsAt
        if (!this.#hasChannels || endsAt - stream.end < WORTH_A_CHANNEL_BYTES) continue
        stream.catchingUp ??= this.#catchUp(stream, startsAt).then(
          () => (stream.catchingUp = undefined),
        )
      }
    })
  }

  finish(output: Both<Segment[]>, { isCut }: { isCut: boolean }): void {
    this.#isCut ||= isCut || output.some((segments) => segments.length === 0)
    if (!this.#isCut) for (const { sink } of this.#streams) sink.end()
  }

  /** However early the channel ends, nothing is lost: the next report goes on from there. */
  async #catchUp(stream: Stream, startsAt: number): Promise<void> {
    const segment = startsAt === 0 ? stream.file : `${stream.file}.${startsAt}`
    const link = this.#link
    let offset = stream.end
    try {
      // gzip is slower than a fast network.
      const gzipped = link.hasGzip && (await link.isFar())
      const channel = await link.connection?.open(fileFrom(segment, offset - startsAt, gzipped))
      if (channel === undefined) return
      const bytes = gzipped ? gunzipped(channel.stdout) : channel.stdout
      for await (const chunk of bytes as AsyncIterable<Buffer>) {
        if (!stream.sink.writable) break
        passOn(stream, offset, chunk)
        offset += chunk.length
        await roomIn(stream.sink)
      }
      channel.close()
    } catch (error) {
      this.#hasChannels = error instanceof SshError && error.retryable
    }
  }
}

/** Input that was cut gives the bytes that it holds, and no error. */
function gunzipped(input: Readable): Readable {
  return pipeline(input, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {})
}

function passOn(stream: Stream, offset: number, bytes: Buffer): void {
  const unseen = bytes.subarray(stream.end - offset)
  stream.end += unseen.length
  if (unseen.length > 0 && stream.sink.writable) stream.sink.write(unseen)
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
