const MAX_LINES = 500

/** The end of a log that arrives in pieces. */
export class LogTail {
  text = ''
  /** Whether the log holds more than `text`. */
  isCut = false
  /** The offset to ask for. A negative one counts from the end. */
  next: number
  readonly #pieceBytes: number
  #decoder = new TextDecoder()

  constructor(pieceBytes: number) {
    this.#pieceBytes = pieceBytes
    this.next = -pieceBytes
  }

  add(start: number, total: number, bytes: Uint8Array): void {
    if (start !== this.next) {
      this.text = ''
      this.isCut = start > 0
      this.#decoder = new TextDecoder()
    }
    const lines = (this.text + this.#decoder.decode(bytes, { stream: true })).split('\n')
    const kept = lines.slice(-MAX_LINES).map(withoutOldDrawings).join('\n')
    this.text = kept.slice(-4 * this.#pieceBytes)
    this.isCut ||= lines.length > MAX_LINES || this.text !== kept
    const end = start + bytes.length
    // A job that prints faster than we ask must not leave the page ever further behind.
    this.next = total - end > this.#pieceBytes ? -this.#pieceBytes : end
  }
}

/** Keeps a progress bar's last two drawings, since the last may have arrived only in part. */
function withoutOldDrawings(line: string): string {
  return line.replace(/\r+/g, '\r').split('\r').slice(-2).join('\r')
}
