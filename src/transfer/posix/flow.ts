// OpenSSH lets each channel have 2 MiB under way. On a narrow link that is a queue of seconds, in
// which every other call to the machine would wait. So a copy keeps its own, shorter one.
import type { Writable } from 'node:stream'
import { PIECE_BYTES, Window } from '../../link/window.ts'
import { ByteReader } from '../byte-reader.ts'

/** Each block costs the machine a process, so they grow with the window. */
const BLOCKS_IN_WINDOW = 6
const MAX_BLOCK_PIECES = 64

/** Hands out blocks while they fit the link's window. */
export class Flow {
  readonly #window: Window
  #piecesUnderWay = 0

  constructor(roundTripMs: number) {
    this.#window = new Window(() => roundTripMs)
  }

  /** The size of the next block, which now counts as under way; undefined if there is no room. */
  claim(): number | undefined {
    const room = this.#window.pieces
    if (this.#piecesUnderWay > room) return undefined
    const pieces = Math.min(Math.ceil(room / BLOCKS_IN_WINDOW), MAX_BLOCK_PIECES)
    this.#piecesUnderWay += pieces
    return pieces * PIECE_BYTES
  }

  arrived(bytes: number): void {
    for (let counted = 0; counted < bytes; counted += PIECE_BYTES) {
      this.#piecesUnderWay--
      this.#window.noteArrival()
    }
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
