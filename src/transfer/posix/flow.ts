// OpenSSH lets each channel have 2 MiB under way. On a narrow link that is a queue of seconds, in
// which every other call to the machine would wait. So a copy keeps its own, shorter one.
import type { Writable } from 'node:stream'
import { ByteReader } from '../byte-reader.ts'

const KIB = 1024
const MIN_WINDOW_BYTES = 96 * KIB
const [MIN_BLOCK_BYTES, MAX_BLOCK_BYTES] = [32 * KIB, 2048 * KIB]
/** About how long the queue may get, on top of the smallest window. */
const QUEUE_MS = 80

/** Allows as many bytes under way as have just arrived. That doubles each round trip, until the link is full. */
export class Flow {
  readonly #horizonMs: number
  #arrivals: { atMs: number; bytes: number }[] = []
  #underWay = 0

  constructor(roundTripMs: number) {
    this.#horizonMs = roundTripMs + QUEUE_MS
  }

  /** The size of the next block, which now counts as under way; undefined if there is no room. */
  claim(): number | undefined {
    const sinceMs = performance.now() - this.#horizonMs
    this.#arrivals = this.#arrivals.filter(({ atMs }) => atMs >= sinceMs)
    const window = this.#arrivals.reduce((sum, { bytes }) => sum + bytes, MIN_WINDOW_BYTES)
    const block = Math.min(Math.max(Math.floor(window / 6), MIN_BLOCK_BYTES), MAX_BLOCK_BYTES)
    if (this.#underWay + block > window) return undefined
    this.#underWay += block
    return block
  }

  arrived(bytes: number): void {
    this.#underWay -= bytes
    this.#arrivals.push({ atMs: performance.now(), bytes })
  }
}

/** A ping queues behind the block before it, so its answer says that the block has arrived. */
export async function* pacedUp(
  chunks: AsyncIterable<Buffer>,
  flow: Flow,
  ping: () => Promise<unknown>,
): AsyncGenerator<Buffer> {
  const reader = new ByteReader(chunks)
  let arrival = Promise.withResolvers<void>()
  while (await reader.hasMore()) {
    const block = flow.claim()
    if (block === undefined) {
      await (arrival = Promise.withResolvers<void>()).promise
      continue
    }
    yield* reader.atMost(block)
    // If the link is down, the channel says so.
    void ping()
      .catch(() => {})
      .then(() => {
        flow.arrived(block)
        arrival.resolve()
      })
  }
}

/** Asks read.sh's `deal` for block after block. They come from each of the sources in turn. */
export async function* pacedDown(
  sources: ByteReader[],
  requests: Writable,
  flow: Flow,
): AsyncGenerator<Buffer> {
  const asked: number[] = []
  for (let turn = 0; ; turn++) {
    for (let block = flow.claim(); block !== undefined; block = flow.claim()) {
      asked.push(block)
      requests.write(`${block}\n`)
    }
    const block = asked.shift()!
    let missing = block
    for await (const chunk of sources[turn % sources.length]!.atMost(block)) {
      missing -= chunk.length
      yield chunk
    }
    if (missing > 0) return
    flow.arrived(block)
  }
}
