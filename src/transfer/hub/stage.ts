import * as fs from 'node:fs'
import { copyFile, writeFile } from 'node:fs/promises'
import { promisify } from 'node:util'
import type { Bytes } from '../../bytes.ts'
import type { Pace } from '../../pace.ts'
import type { Batch } from '../commit/batch.ts'
import { isFolder, parentOf, type TreeEntry } from '../entries.ts'
import type { Parcel } from '../site.ts'
import { pathOf } from './paths.ts'

/** Each holds a descriptor and at most 256 KiB. */
const MAX_FILES_IN_FLIGHT = 128
const APPEND = fs.constants.O_WRONLY | fs.constants.O_APPEND | fs.constants.O_NOFOLLOW
const open = promisify(fs.open)

/**
 * Fills the stages of a batch. Everything is created exclusively, and links
 * last, so that nothing is written through a link even where the disk takes two names for the same.
 */
export class Stage {
  readonly #root: string
  readonly #resumed: TreeEntry | undefined
  readonly #pace: Pace
  /** The new folders that have yet to be made. */
  #folders = new Set<Bytes>()
  /** Whether a new file gets each mode as asked, which the umask or a default ACL may prevent. */
  readonly #isExact = new Map<number, boolean>()
  readonly #writes: Promise<void>[] = []
  #failure: { error: unknown } | undefined

  constructor({ root, resumed }: Batch, pace: Pace) {
    this.#root = root
    this.#resumed = resumed
    this.#pace = pace
  }

  /** Settles only when nothing is being written any more. */
  async fill(staged: TreeEntry[], parcels: AsyncIterable<Parcel> | Parcel[]): Promise<void> {
    const folders = staged.filter(isFolder)
    this.#folders = new Set(folders.map(({ name }) => name))
    // This needs no content, so it fills the wait for the first.
    const makingFolders = this.#noteFailure(this.#makeFolders(folders))
    try {
      for await (const parcel of parcels) {
        if (this.#pace.due) await this.#pace.pause()
        if ('content' in parcel && Buffer.isBuffer(parcel.content)) {
          this.#writes.push(this.#noteFailure(this.#writeSmall(parcel.entry, parcel.content)))
          if (this.#writes.length === MAX_FILES_IN_FLIGHT)
            await this.#finish(MAX_FILES_IN_FLIGHT / 2)
        } else await this.#writeLarge(parcel)
      }
    } finally {
      await Promise.all([makingFolders, ...this.#writes])
    }
    await this.#finish()
    for (const entry of staged.filter(({ type }) => type === 'link')) {
      const path = this.#placeFor(entry.name)
      fs.symlinkSync(Buffer.from(entry.target!, 'latin1'), path)
      setTime(path, entry.mtimeMs)
    }
    for (const entry of folders) {
      fs.chmodSync(pathOf(this.#root, entry.name), entry.mode)
      setTime(pathOf(this.#root, entry.name), entry.mtimeMs)
    }
  }

  /** Creating a file is half of its cost, and the only step that is worth a trip to the thread pool. */
  async #writeSmall(entry: TreeEntry, content: Buffer): Promise<void> {
    const { name, mode } = entry
    const descriptor = await open(this.#placeFor(name), 'wx', mode)
    try {
      fs.writeFileSync(descriptor, content)
      const isExact = this.#isExact.get(mode) ?? (fs.fstatSync(descriptor).mode & 0o777) === mode
      this.#isExact.set(mode, isExact)
      if (!isExact) fs.fchmodSync(descriptor, mode)
      fs.futimesSync(descriptor, Date.now() / 1000, secondsOf(entry.mtimeMs))
    } finally {
      fs.closeSync(descriptor)
    }
  }

  async #writeLarge(parcel: Parcel): Promise<void> {
    const path = this.#placeFor(parcel.entry.name)
    if ('content' in parcel) {
      await writeFile(path, parcel.content, { flag: this.#resumed ? APPEND : 'wx' })
      if (this.#resumed && fs.statSync(path).size !== this.#resumed.size) {
        throw new Error(`${path.toString()} changed during the copy.`)
      }
    } else {
      await this.#finish()
      await copyFile(pathOf(this.#root, parcel.sameAs), path, fs.constants.COPYFILE_EXCL)
    }
    fs.chmodSync(path, parcel.entry.mode)
    setTime(path, parcel.entry.mtimeMs)
  }

  /** Waits for the oldest writes, and throws if any work has failed. */
  async #finish(count: number = this.#writes.length): Promise<void> {
    await Promise.all(this.#writes.splice(0, count))
    if (this.#failure) throw this.#failure.error
  }

  #noteFailure(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => void (this.#failure ??= { error }))
  }

  async #makeFolders(folders: TreeEntry[]): Promise<void> {
    for (const { name } of folders) {
      if (this.#pace.due) await this.#pace.pause()
      this.#makeFolder(name)
    }
  }

  #placeFor(name: Bytes): string | Buffer {
    this.#makeFolder(parentOf(name))
    return pathOf(this.#root, name)
  }

  #makeFolder(name: Bytes): void {
    if (!this.#folders.delete(name)) return
    fs.mkdirSync(this.#placeFor(name))
  }
}

export function setTime(path: string | Buffer, mtimeMs: number): void {
  fs.lutimesSync(path, Date.now() / 1000, secondsOf(mtimeMs))
}

/** Node takes a negative time for "now". */
const secondsOf = (mtimeMs: number): number => Math.max(0, mtimeMs) / 1000
