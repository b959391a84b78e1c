import { randomUUID } from 'node:crypto'
import { Writable } from 'node:stream'
import { promisify } from 'node:util'
import { ByteReader } from './byte-reader.ts'
import type { CopyScript, OpenScript } from './script.ts'

// Both as in copy.sh.
const COUNT = 3
const BLOCK_BYTES = 1024 * 1024

/**
 * One stream, dealt out in blocks over several channels. OpenSSH lets a channel have 2 MiB in
 * flight, which at a 40 ms round trip is 50 MB/s however fast the line is.
 */
export class Stripes {
  /** The named pipes at which the channels end on the machine. */
  readonly pipes: string[]
  readonly #channels: OpenScript[]
  readonly #readers: ByteReader[]

  private constructor(
    script: CopyScript,
    folder: string,
    direction: 'up' | 'down',
    signal: AbortSignal | undefined,
  ) {
    this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${randomUUID()}`)
    this.#channels = this.pipes.map((pipe) =>
      script.open({ action: 'stripe', args: [pipe, direction], signal }),
    )
    this.#readers = this.#channels.map(({ stdout }) => new ByteReader(stdout))
  }

  /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
  static async open(
    script: CopyScript,
    folder: string,
    direction: 'up' | 'down',
    signal: AbortSignal | undefined,
  ): Promise<Stripes | undefined> {
    const stripes = new Stripes(script, folder, direction, signal)
    const greetings = await Promise.allSettled(stripes.#readers.map((reader) => reader.exactly(1)))
    if (greetings.every(({ status }) => status === 'fulfilled')) return stripes
    await stripes.close()
    return undefined
  }

  async *gather(): AsyncGenerator<Buffer> {
    for (let at = 0; ;) {
      const reader = this.#readers[turnAt(at)]!
      if (!(await reader.hasMore())) return
      const chunk = reader.upTo(BLOCK_BYTES - (at % BLOCK_BYTES))
      at += chunk.length
      yield chunk
    }
  }

  dealer(): Writable {
    const inputs = this.#channels.map(({ stdin }) => stdin)
    const writers = inputs.map((input) => promisify<Buffer, void>(input.write.bind(input) as never))
    let at = 0
    const deal = async (chunk: Buffer): Promise<void> => {
      while (chunk.length > 0) {
        const part = chunk.subarray(0, BLOCK_BYTES - (at % BLOCK_BYTES))
        await writers[turnAt(at)]!(part)
        at += part.length
        chunk = chunk.subarray(part.length)
      }
    }
    return new Writable({
      write: (chunk: Buffer, _encoding, done) => void deal(chunk).then(() => done(), done),
      final(done) {
        for (const input of inputs) input.end()
        done()
      },
    })
  }

  async close(): Promise<void> {
    for (const channel of this.#channels) channel.stop()
    await Promise.allSettled(this.#channels.map(({ ended }) => ended))
  }
}

const turnAt = (offset: number): number => Math.floor(offset / BLOCK_BYTES) % COUNT
