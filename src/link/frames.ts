import { randomBytes } from 'node:crypto'
import { nameFromBytes } from './names.ts'

/** Far above the largest honest reply, which is a search's 20 MB. */
const MAX_FRAME_BYTES = 128 * 1024 * 1024
const MAX_FRAME_PARTS = 1_000_000

/** An unguessable separator. It starts with a byte that text rarely ends in: see MarkSplitter. */
export function newMark(): string {
  return `\x1e${randomBytes(12).toString('base64url')}`
}

/** Cuts a byte stream at each mark, holding back only what may be the start of one. */
export class MarkSplitter {
  readonly #mark: Buffer
  readonly #onBytes: (bytes: Buffer) => void
  readonly #onMark: () => void
  #held: Buffer = Buffer.alloc(0)

  constructor(mark: string, onBytes: (bytes: Buffer) => void, onMark: () => void) {
    this.#mark = Buffer.from(mark)
    this.#onBytes = onBytes
    this.#onMark = onMark
  }

  push(chunk: Buffer): void {
    const bytes = this.#held.length === 0 ? chunk : Buffer.concat([this.#held, chunk])
    let start = 0
    for (let at; (at = bytes.indexOf(this.#mark, start)) !== -1; start = at + this.#mark.length) {
      if (at > start) this.#onBytes(bytes.subarray(start, at))
      this.#onMark()
    }
    let end = Math.max(start, bytes.length - this.#mark.length + 1)
    while (this.#mark.compare(bytes, end, bytes.length, 0, bytes.length - end) !== 0) end++
    this.#held = bytes.subarray(end)
    if (end > start) this.#onBytes(bytes.subarray(start, end))
  }

  /** The stream has ended, so what was held back was not a mark. */
  flush(): void {
    if (this.#held.length > 0) this.#onBytes(this.#held)
    this.#held = Buffer.alloc(0)
  }
}

/** The parts of one frame, read in order. */
export class Reply {
  readonly #parts: readonly Buffer[]
  #next = 0

  constructor(parts: readonly Buffer[]) {
    this.#parts = parts
  }

  bytes(): Buffer {
    const part = this.#parts[this.#next++]
    if (part === undefined) throw new Error('the machine sent a reply with a part missing')
    return part
  }

  text(): string {
    return nameFromBytes(this.bytes())
  }
}

/**
 * Returns a function that takes a lane's output, and throws on a frame past the limits.
 * With M for the mark, a frame is `M(name`, then `M,bytes` for each part, then `M)M`.
 */
export function frameReader(
  mark: string,
  onFrame: (name: string, reply: Reply) => void,
): (chunk: Buffer) => void {
  let name = ''
  let parts: Buffer[] = []
  let piece: Buffer[] = []
  let size = 0
  const collect = (bytes: Buffer): void => {
    size += bytes.length
    if (size > MAX_FRAME_BYTES || parts.length > MAX_FRAME_PARTS) {
      throw new Error(`it sent a reply of more than ${MAX_FRAME_BYTES / 1024 / 1024} MiB`)
    }
    piece.push(bytes)
  }
  const endPiece = (): void => {
    const bytes = Buffer.concat(piece)
    piece = []
    const kind = bytes.toString('latin1', 0, 1)
    if (kind === ',') {
      parts.push(bytes.subarray(1))
      return
    }
    if (kind === ')') onFrame(name, new Reply(parts))
    name = kind === '(' ? bytes.toString('latin1', 1, 100) : ''
    parts = []
    size = 0
  }
  const splitter = new MarkSplitter(mark, collect, endPiece)
  return (chunk) => splitter.push(chunk)
}
