/** Takes given amounts from a stream of chunks. */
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

  /** Less only if the stream ends first. */
  async take(length: number): Promise<Buffer> {
    if (this.#held.length >= length) return this.#fromHeld(length)
    return Buffer.concat(await Array.fromAsync(this.atMost(length)))
  }

  async *atMost(length: number): AsyncGenerator<Buffer> {
    while (length > 0 && (await this.hasMore())) {
      const chunk = this.#fromHeld(length)
      length -= chunk.length
      yield chunk
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.()
  }

  #fromHeld(length: number): Buffer {
    const taken = this.#held.subarray(0, length)
    this.#held = this.#held.subarray(taken.length)
    return taken
  }
}
