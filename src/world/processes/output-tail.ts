export interface Collect {
  /** The hub keeps this much of the end. */
  maxBytes: number
  /** Up to this size, the whole stream can be read from a file on the machine. */
  spill?: { maxBytes: number }
}

export interface OutputRead {
  text: string
  nextOffset: number
  /** Bytes before `text` are missing. */
  lossy: boolean
  spillPath?: string
}

/** The end of one output stream, addressed by offsets in the whole of it. */
export class OutputTail {
  /** Where the machine keeps the stream from its start. */
  file: string | undefined
  /** The offset of the next byte. */
  end = 0
  /** The stream went on past what the machine could keep of it. */
  isCut = false

  readonly limits: Collect
  #chunks: Buffer[] = []
  #heldBytes = 0

  constructor(limits: Collect) {
    this.limits = limits
  }

  /** As in dsh, there is a spill only while the tail has lost something and the file has not. */
  get spillPath(): string | undefined {
    const { maxBytes, spill } = this.limits
    return this.end > maxBytes && this.end <= (spill?.maxBytes ?? 0) ? this.file : undefined
  }

  /** It holds all of the end that it is meant to. */
  get isWhole(): boolean {
    return this.#heldBytes >= Math.min(this.end, this.limits.maxBytes)
  }

  /** Drops what was already seen. After a gap, or with more than it holds, the tail starts again. */
  add(bytes: Buffer, offset = this.end): void {
    const holdsMore = offset < this.end - this.#heldBytes && offset + bytes.length >= this.end
    if (offset > this.end || holdsMore) [this.#chunks, this.#heldBytes, this.end] = [[], 0, offset]
    const unseen = bytes.subarray(this.end - offset)
    if (unseen.length === 0) return
    this.#chunks.push(unseen)
    this.#heldBytes += unseen.length
    this.end += unseen.length
    if (this.#heldBytes > 2 * this.limits.maxBytes) this.bytes()
  }

  bytes(): Buffer {
    const held =
      this.#chunks.length === 1 ? (this.#chunks[0] as Buffer) : Buffer.concat(this.#chunks)
    const tail = held.subarray(Math.max(0, held.length - this.limits.maxBytes))
    this.#chunks = [tail]
    this.#heldBytes = tail.length
    return tail
  }

  readFrom(fromByte: number): OutputRead {
    const tail = this.bytes()
    const start = this.end - tail.length
    const { spillPath } = this
    return {
      text: tail.toString('utf8', Math.max(0, fromByte - start)),
      nextOffset: this.end,
      lossy: fromByte < start || this.isCut,
      ...(spillPath !== undefined && { spillPath }),
    }
  }
}
