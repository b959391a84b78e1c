import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { homedir } from 'node:os'
import { promisify } from 'node:util'
import type { Bytes } from '../../bytes.ts'
import { Pace } from '../../pace.ts'
import type { Batch, Receipt } from '../commit/batch.ts'
import type { TreeEntry } from '../entries.ts'
import { UnreadableFiles } from '../site.ts'
import type { FoundTree, ListOptions, Parcel, Site, Slice } from '../site.ts'
import { KEEPS_MODES, listHub } from './list.ts'
import { hubGround, pathOf, realHubPath, reasonOf } from './paths.ts'
import { writeBatch } from './write.ts'

export const HUB: string = 'hub'
export const isHub = (name: string): boolean => name.trim().toLowerCase() === HUB

const CHUNK_BYTES = 256 * 1024
// What was a file when listed may be a link or a pipe by now.
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK
const read = promisify(fs.read)

/**
 * The machine that this process runs on. Its calls are synchronous, which handles small files
 * several times faster than the thread pool does.
 */
export class HubSite implements Site {
  readonly id: string = HUB
  readonly name: string = HUB
  readonly home: string = homedir()
  readonly tempDirs: readonly string[] = hubGround().tempDirs
  readonly keepsModes: boolean = KEEPS_MODES
  readonly #signal: AbortSignal | undefined

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal
  }

  isFolder(path: string): boolean {
    return fs.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
  }

  async list(path: string, { skip, into }: ListOptions): Promise<FoundTree> {
    const root = realHubPath(into !== undefined && this.isFolder(path) ? `${path}/${into}` : path)
    return listHub(root, skip, this.#signal)
  }

  async digest(root: string, files: (TreeEntry | Slice)[]): Promise<string[]> {
    const sums: string[] = []
    for (const file of files) {
      const hash = createHash('sha256')
      const slice = 'start' in file ? file : { name: file.name, start: 0, size: file.size + 1 }
      for await (const chunk of this.#slice(root, slice)) hash.update(chunk)
      sums.push(hash.digest('hex'))
    }
    return sums
  }

  async *read(root: string, files: TreeEntry[]): AsyncGenerator<Parcel> {
    const unreadable = new Map<Bytes, string>()
    const pace = new Pace(this.#signal)
    for (const entry of files) {
      if (pace.due) await pace.pause()
      let descriptor: number | undefined
      try {
        descriptor = fs.openSync(pathOf(root, entry.name), OPEN_FLAGS)
        // After a failure the batch is lost, and the rest are opened only to find more failures.
        if (unreadable.size === 0) yield this.#parcelOf(descriptor, entry)
      } catch (error) {
        unreadable.set(entry.name, reasonOf(error))
      } finally {
        if (descriptor !== undefined) fs.closeSync(descriptor)
      }
    }
    if (unreadable.size > 0) throw new UnreadableFiles(unreadable)
  }

  async *readSlices(root: string, slices: Slice[]): AsyncGenerator<Buffer> {
    for (const slice of slices) {
      try {
        yield* this.#slice(root, slice)
      } catch {
        // The file then goes whole, which reports what is wrong with it.
        this.#signal?.throwIfAborted()
      }
    }
  }

  write(batch: Batch, parcels: AsyncIterable<Parcel> | Parcel[]): Promise<Receipt> {
    return writeBatch(batch, parcels, this.#signal)
  }

  #parcelOf(descriptor: number, entry: TreeEntry): Parcel {
    if (entry.size < CHUNK_BYTES) {
      // One byte more shows whether it has grown, and saves asking for its size.
      const bytes = Buffer.allocUnsafe(entry.size + 1)
      const length = fs.readSync(descriptor, bytes, 0, bytes.length, 0)
      if (length === entry.size) return { entry, content: bytes.subarray(0, length) }
    }
    const current = { ...entry, size: fs.fstatSync(descriptor).size }
    return { entry: current, content: this.#whole(descriptor, current) }
  }

  async *#whole(descriptor: number, { name, size }: TreeEntry): AsyncGenerator<Buffer> {
    const missing = yield* this.#chunks(descriptor, 0, size)
    if (missing > 0) throw new UnreadableFiles(new Map([[name, 'shrank while it was read']]))
  }

  async *#slice(root: string, { name, start, size }: Slice): AsyncGenerator<Buffer> {
    const descriptor = fs.openSync(pathOf(root, name), OPEN_FLAGS)
    try {
      yield* this.#chunks(descriptor, start, start + size)
    } finally {
      fs.closeSync(descriptor)
    }
  }

  /** Returns how many bytes the file was short of `end`. */
  async *#chunks(descriptor: number, at: number, end: number): AsyncGenerator<Buffer, number> {
    while (at < end) {
      this.#signal?.throwIfAborted()
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at))
      const { bytesRead } = await read(descriptor, chunk, 0, chunk.length, at)
      if (bytesRead === 0) break
      at += bytesRead
      yield chunk.subarray(0, bytesRead)
    }
    return end - at
  }
}
