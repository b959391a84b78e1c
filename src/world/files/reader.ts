import type { Link } from '../../link/link.ts'
import { BLOCK_BYTES, read } from '../../link/protocol/files.ts'
import { FileError } from '../errors.ts'
import { stale } from './checks.ts'
import { describeLine, HEAD_BYTES, inodeOf, type FileEntry } from './entries.ts'
import { MAX_KEPT_FILE_BYTES, type Memory } from './memory.ts'

/** What must be held whole. A string cannot be much longer. */
export const WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024
const CHUNK_BYTES = 16 * BLOCK_BYTES
/** Enough to keep a fast link full. */
const CHUNKS_IN_FLIGHT = 4

/** A file's bytes, from what is already on the hub where possible. */
export class Reader {
  readonly #link: Link
  readonly #memory: Memory

  constructor(link: Link, memory: Memory) {
    this.#link = link
    this.#memory = memory
  }

  async whole(entry: FileEntry, path: string, signal?: AbortSignal): Promise<Buffer> {
    const chunks: Buffer[] = []
    // Files under /proc hold more than they state, and some have no end.
    let room = entry.info.size + MAX_KEPT_FILE_BYTES
    for await (const chunk of this.chunks(entry, path, signal)) {
      if ((room -= chunk.length) < 0) throw stale('read', path)
      chunks.push(chunk)
    }
    return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)
  }

  async *chunks(entry: FileEntry, path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
    const { head = Buffer.alloc(0) } = entry
    const known = entry.head && head.length < HEAD_BYTES ? head : this.#memory.content(entry)
    if (known !== undefined) {
      yield known
      return
    }
    let keeping = entry.info.size <= MAX_KEPT_FILE_BYTES ? [head] : undefined
    if (head.length > 0) yield head
    let total = head.length
    const rest = { start: head.length, end: Infinity }
    for await (const chunk of this.range(entry, path, rest, signal)) {
      if ((total += chunk.length) > entry.info.size) keeping = undefined
      keeping?.push(chunk)
      yield chunk
    }
    if (keeping !== undefined) this.#memory.keep(entry, Buffer.concat(keeping))
  }

  /** Ends at `end` or at the file's own end, whichever comes first. */
  async *range(
    entry: FileEntry,
    path: string,
    { start, end }: { start: number; end: number },
    signal?: AbortSignal,
  ): AsyncGenerator<Buffer> {
    const known = this.#memory.content(entry) ?? entry.head
    if (known && end <= known.length) return yield known.subarray(start, end)
    const inFlight: Promise<Buffer>[] = []
    let position = start - (start % BLOCK_BYTES)
    for (let asked = position; position < end; position += CHUNK_BYTES) {
      const expectsMore = (): boolean => asked <= entry.info.size && asked < end
      while (inFlight.length === 0 || (inFlight.length < CHUNKS_IN_FLIGHT && expectsMore())) {
        const chunk = this.#chunk(entry, path, asked, Math.min(CHUNK_BYTES, end - asked), signal)
        // The reader may stop before it gets to this one.
        chunk.catch(() => undefined)
        inFlight.push(chunk)
        asked += CHUNK_BYTES
      }
      const chunk = await (inFlight.shift() as Promise<Buffer>)
      yield chunk.subarray(Math.max(0, start - position), end - position)
      if (chunk.length < CHUNK_BYTES) return
    }
  }

  async #chunk(
    entry: FileEntry,
    path: string,
    at: number,
    bytes: number,
    signal?: AbortSignal,
  ): Promise<Buffer> {
    const blocks = Math.ceil(bytes / BLOCK_BYTES)
    const reply = await this.#link.call(read(entry.realPath, at / BLOCK_BYTES, blocks), signal)
    const [data, complaint, now] = [reply.bytes, reply.complaint, describeLine(reply.after)]
    if (complaint !== '') throw FileError.fromComplaint('read', path, complaint)
    // A log may grow as it is read. Any other change would join two versions into one.
    const { stamp, size } = entry.info
    const replaced = now === undefined || inodeOf(now.stamp) !== inodeOf(stamp)
    if (replaced || (now.stamp !== stamp && size > 0 && now.size <= size)) {
      throw FileError.cannot('read', path, 'it changed while it was being read', 'FS_IO_ERROR')
    }
    return data
  }
}
