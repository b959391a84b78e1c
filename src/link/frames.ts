import { randomBytes } from 'node:crypto'
import { nameFromBytes } from './names.ts'

/** Far above the largest honest reply, which is a search's 20 MB. */
export const MAX_REPLY_BYTES = 128 * 1024 * 1024
const MAX_REPLY_PARTS = 1_000_000
const HEADER = /^(reply|piece|paid|notice) (\S+)\n/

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

/** What separates the parts of a reply. It differs from the mark, since pieces are cut anywhere. */
export function partMark(mark: string): string {
  return `\x1f${mark.slice(1)}`
}

/** The parts of one reply, read in order. */
export class Reply {
  readonly #parts: Buffer[] = []
  #next = 0

  /** Throws if the reply is an error, or if fewer runs of pieces have ended than began. */
  constructor(mark: string, body: Buffer, runsOfPieces = 0) {
    const separator = Buffer.from(partMark(mark))
    let unfinished = runsOfPieces
    for (let at = body.indexOf(separator); at !== -1;) {
      const start = at + separator.length
      at = body.indexOf(separator, start)
      const bytes = body.subarray(start + 1, at === -1 ? undefined : at)
      const kind = body.toString('latin1', start, start + 1)
      if (kind === '!') throw new Error(bytes.toString('utf8', 0, 4096))
      if (kind === '.') unfinished--
      else if (this.#parts.push(bytes) > MAX_REPLY_PARTS) throw new Error('its reply has no end')
    }
    if (unfinished > 0) throw new Error('its reply broke off')
  }

  bytes(): Buffer {
    const part = this.#parts[this.#next++]
    if (part === undefined) throw new Error('it sent a reply with a part missing')
    return part
  }

  text(): string {
    return nameFromBytes(this.bytes())
  }
}

export interface Frame {
  /** A `piece` starts a run of pieces. Each further one is `paid` for with a credit. */
  kind: 'reply' | 'piece' | 'paid' | 'notice'
  /** A request's id, or what a notice is about. */
  name: string
  body: Buffer
}

/**
 * Returns a function that takes a lane's output, and throws on a frame past the limit.
 * A frame is a mark, its kind, a space, its name, a newline, its body and a mark.
 */
export function frameReader(
  mark: string,
  onFrame: (frame: Frame) => void,
): (chunk: Buffer) => void {
  let chunks: Buffer[] = []
  let size = 0
  const collect = (bytes: Buffer): void => {
    size += bytes.length
    if (size > MAX_REPLY_BYTES) throw new Error('it sent a reply of more than 128 MiB')
    chunks.push(bytes)
  }
  const endFrame = (): void => {
    const bytes = Buffer.concat(chunks)
    chunks = []
    size = 0
    const [header, kind, name = ''] = HEADER.exec(bytes.toString('latin1', 0, 100)) ?? []
    if (header) onFrame({ kind: kind as Frame['kind'], name, body: bytes.subarray(header.length) })
  }
  const splitter = new MarkSplitter(mark, collect, endFrame)
  return (chunk) => splitter.push(chunk)
}
