export class BrokenArchive extends Error {}

/** Takes exact amounts from a stream of chunks. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Buffer>
  #held: Buffer = Buffer.alloc(0)

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]()
  }

  async hasMore(): Promise<boolean> {
    while (this.#held.length === 0) {
      const next = await this.#chunks.next()
      if (next.done) return false
      this.#held = next.value
    }
    return true
  }

  /** From what has arrived already. */
  upTo(length: number): Buffer {
    const taken = this.#held.subarray(0, length)
    this.#held = this.#held.subarray(taken.length)
    return taken
  }

  async exactly(length: number): Promise<Buffer> {
    if (this.#held.length >= length) return this.upTo(length)
    const parts: Buffer[] = []
    for await (const part of this.stream(length)) parts.push(part)
    return Buffer.concat(parts)
  }

  async *stream(length: number): AsyncGenerator<Buffer> {
    while (length > 0) {
      if (!(await this.hasMore())) throw new BrokenArchive('it was cut short')
      const chunk = this.upTo(length)
      length -= chunk.length
      yield chunk
    }
  }
}
