import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import type { World } from '../../world/world.ts'
import { CODECS, type CodecName } from './codecs.ts'
import type { Call, CopyScript, Ending } from './script.ts'
import { Stripes } from './stripes.ts'

const MIB = 1024 * 1024
/** Up to this, the lane's encoding costs less than the round trips that open a channel. */
const MAX_LANE_UPLOAD_BYTES = 2 * MIB
/** Replies are not encoded, but each holds up the lane's other work. */
export const MAX_LANE_DOWNLOAD_BYTES: number = 4 * MIB
/** Archives of small files are mostly padding and text; large files are often packed already. */
const MAX_COMPRESSED_MEAN_BYTES = 32 * 1024
const MIN_STRIPED_BYTES = 64 * MIB
const MIN_STRIPED_ROUND_TRIP_MS = 10

export interface Load {
  bytes: number
  members: number
}

export interface Download {
  bytes: AsyncIterable<Buffer>
  ended: Promise<Ending>
  stop: () => void
}

/** Carries archives to and from a machine by whichever way suits their size. */
export class Wire {
  /** The best that the machine is known to have. */
  codec: CodecName = 'gzip'
  readonly #world: World
  readonly #script: CopyScript

  constructor(world: World, script: CopyScript) {
    this.#world = world
    this.#script = script
  }

  async download(plain: Call, input: Buffer, load: Load): Promise<Download> {
    const codec = this.#codecFor(load)
    const decoded = (bytes: Readable): Readable => bytes.compose(CODECS[codec].decoder())
    if (weightOf(load) <= MAX_LANE_DOWNLOAD_BYTES) {
      const { stdout, ...ending } = await this.#script.run(
        withRoute(plain, codec),
        input,
        3 * MAX_LANE_DOWNLOAD_BYTES,
      )
      // Without stdout, the files have grown too large for the lane since they were listed.
      if (stdout)
        return {
          bytes: decoded(Readable.from([stdout])),
          ended: Promise.resolve(ending),
          stop() {},
        }
    }
    const stripes = await this.#stripesFor(load, 'down', plain.signal)
    const main = this.#script.open(withRoute(plain, codec, stripes))
    main.stdin.end(input)
    const stop = (): void => {
      main.stop()
      void stripes?.close()
    }
    if (stripes === undefined) return { bytes: decoded(main.stdout), ended: main.ended, stop }
    main.stdout.resume()
    // The stripes would otherwise wait for ever for a program that did not start.
    main.ended.then(({ failed }) => failed && stop(), stop)
    return {
      bytes: decoded(Readable.from(stripes.gather(), { objectMode: false })),
      ended: main.ended,
      stop,
    }
  }

  /** `head` goes first, as it is. If `archive` throws, so does this, once the far side has ended. */
  async upload(
    plain: Call,
    head: Buffer,
    archive: AsyncIterable<Buffer>,
    load: Load,
  ): Promise<Ending> {
    const codec = this.#codecFor(load)
    const encoder = CODECS[codec].encoder()
    if (weightOf(load) <= MAX_LANE_UPLOAD_BYTES) {
      const [body] = await Promise.all([buffer(encoder), pipeline(archive, encoder)])
      return this.#script.run(withRoute(plain, codec), Buffer.concat([head, body]), MIB)
    }
    // The sandbox hides the folder that holds the pipes.
    const stripes = this.#script.isConfined
      ? undefined
      : await this.#stripesFor(load, 'up', plain.signal)
    const main = this.#script.open(withRoute(plain, codec, stripes))
    main.stdout.resume()
    main.stdin.write(head)
    const input = stripes?.dealer() ?? main.stdin

    let sourceFailure: { error: unknown } | undefined
    // A failing source only ends the input: the far side then finds the archive cut, and cleans up.
    async function* untilFailure(): AsyncGenerator<Buffer> {
      try {
        yield* archive
      } catch (error) {
        sourceFailure = { error }
      }
    }
    // The input breaks only when the far side has failed, and `ended` says why.
    pipeline(untilFailure, encoder, input).catch(() => input.destroy())
    try {
      const ending = await main.ended
      if (sourceFailure) throw sourceFailure.error
      return ending
    } finally {
      input.destroy()
      await stripes?.close()
    }
  }

  #codecFor({ bytes, members }: Load): CodecName {
    if (bytes <= members * MAX_COMPRESSED_MEAN_BYTES) return this.codec
    // zstd gives up on packed data so quickly that trying is cheap, short of a very large load.
    return this.codec === 'zstd' && bytes < MIN_STRIPED_BYTES ? 'zstd' : 'none'
  }

  async #stripesFor(
    { bytes }: Load,
    direction: 'up' | 'down',
    signal: AbortSignal | undefined,
  ): Promise<Stripes | undefined> {
    const { link } = this.#world
    const { tools, stateDir } = link.facts!
    // Only GNU dd is sure to read whole blocks from a pipe.
    if (bytes < MIN_STRIPED_BYTES || tools !== 'gnu' || stateDir === undefined) return undefined
    if ((await link.ping()) < MIN_STRIPED_ROUND_TRIP_MS) return undefined
    return Stripes.open(this.#script, stateDir, direction, signal)
  }
}

/** About the size of its archive. */
export const weightOf = ({ bytes, members }: Load): number => bytes + 512 * members

function withRoute(call: Call, codec: CodecName, stripes?: Stripes): Call {
  return { ...call, args: [...call.args, codec, ...(stripes?.pipes ?? [])] }
}
