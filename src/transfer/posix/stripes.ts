import { randomUUID } from 'node:crypto'
import { Writable } from 'node:stream'
import { promisify } from 'node:util'
import { toBytes } from '../../bytes.ts'
import { ByteReader } from '../byte-reader.ts'
import type { CopyScript, OpenScript } from './script.ts'
import { inputOf, quote } from './shell-line.ts'

// Both as in common.sh.
const COUNT = 3
const UPLOAD_BLOCK_BYTES = 1024 * 1024

/**
 * One stream, dealt out in blocks over several channels. OpenSSH lets a channel have 2 MiB in
 * flight, which at a 40 ms round trip is 50 MB/s however fast the line is.
 */
export class Stripes {
  /** The named pipes at which the channels end on the machine. */
  readonly pipes: string[]
  readonly readers: ByteReader[]
  readonly #channels: OpenScript[]

  private constructor(script: CopyScript, folder: string, direction: 'up' | 'down') {
    this.pipes = Array.from({ length: COUNT }, () => `${folder}/stripe-${randomUUID()}`)
    this.#channels = this.pipes.map((pipe) => {
      const channel = script.open({ steps: 'read' })
      channel.stdin.write(inputOf([`stripe ${quote(toBytes(pipe))} ${direction}`]))
      return channel
    })
    this.readers = this.#channels.map(({ stdout }) => new ByteReader(stdout))
  }

  /** Undefined if the machine allows no more channels, or no pipes in `folder`. */
  static async open(
    script: CopyScript,
    folder: string,
    direction: 'up' | 'down',
  ): Promise<Stripes | undefined> {
    const stripes = new Stripes(script, folder, direction)
    const greetings = stripes.readers.map((reader) => reader.take(1).catch(() => ''))
    if ((await Promise.all(greetings)).every(({ length }) => length > 0)) return stripes
    await stripes.close()
    return undefined
  }

  dealer(): Writable {
    const inputs = this.#channels.map(({ stdin }) => stdin)
    const writers = inputs.map((input) => promisify<Buffer, void>(input.write.bind(input) as never))
    let at = 0
    const deal = async (chunk: Buffer): Promise<void> => {
      while (chunk.length > 0) {
        const part = chunk.subarray(0, UPLOAD_BLOCK_BYTES - (at % UPLOAD_BLOCK_BYTES))
        await writers[Math.floor(at / UPLOAD_BLOCK_BYTES) % COUNT]!(part)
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
