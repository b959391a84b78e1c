import type { Link } from '../link/link.ts'
import { lstat, mkdir } from '../link/protocol/files.ts'
import { unlessAborted } from '../link/waiting.ts'
import { FileError } from './errors.ts'
import {
  checkAbsent,
  checkEdit,
  checkRead,
  checkResolved,
  checkWrite,
  isFile,
  tooLarge,
  type WriteIntent,
} from './files/checks.ts'
import { describeLine, type Description, type FileEntry } from './files/entries.ts'
import { listChildren, listNames, type Names } from './files/listing.ts'
import type { Lookups } from './files/lookups.ts'
import { Reader } from './files/reader.ts'
import { applyEdit, decodeText, diffBasis, withLf, type Edit } from './files/text.ts'
import { Writer } from './files/writer.ts'
import type { Policy } from './policy.ts'
import type { Preparer } from './prepare.ts'

export interface FileRef {
  /** As it is shown. */
  path: string
  realPath: string
}

export interface FileInfo<Type = 'file' | 'directory' | 'other'> {
  version: string
  type: Type
  size: number
}

export interface DirEntry {
  name: string
  type: FileInfo['type']
  ref: FileRef
  version?: string
  size?: number
}

export interface WriteOutcome {
  operation: 'create' | 'update'
  version: string
  before: string | null
  after: string
}

export interface EditOutcome {
  version: string
  before: string
  after: string
}

/** dsh shows no diff for a write when either side is this large. */
const DIFF_LIMIT_BYTES = 10 * 1024 * 1024
/** What must be held whole. A string cannot be much longer. */
const WHOLE_FILE_LIMIT_BYTES = 500 * 1024 * 1024

/** One machine's files, with the meaning of dsh's `ctx.fs`. All paths are absolute. */
export class Files {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #reader: Reader
  readonly #writer: Writer

  constructor(link: Link, lookups: Lookups, _account?: Pick<Preparer, 'fence' | 'account'>) {
    this.#link = link
    this.#lookups = lookups
    this.#reader = new Reader(link, lookups.memory)
    this.#writer = new Writer(link, lookups)
  }

  /** Once probed, paths with these names ride along. `aboveFiles` do so before they are probed. */
  watchNames(names: readonly string[], aboveFiles: readonly string[] = names): void {
    this.#lookups.watchList.watchNames(names, aboveFiles)
  }

  prefetch(paths: readonly string[]): Promise<void> {
    return this.#lookups.prefetch(paths)
  }

  /** `forWrite` trusts the last sight of the file, since the write itself checks where it leads. */
  async resolve(
    path: string,
    options: { signal?: AbortSignal | undefined; forWrite?: boolean | undefined } = {},
  ): Promise<FileRef> {
    const known = options.forWrite ? this.#lookups.memory.entry(path) : undefined
    const entry =
      known ?? (await abortable('resolve', options.signal, () => this.#lookups.entry(path)))
    checkResolved(path, entry)
    return { path, realPath: entry.realPath }
  }

  async stat(ref: FileRef, signal?: AbortSignal): Promise<FileInfo | undefined> {
    const entry = await abortable('stat', signal, () => this.#lookups.entry(ref.realPath))
    if (entry.fault !== undefined) return checkAbsent(ref.path, entry.fault)
    return entry.info && followedInfo(entry.info)
  }

  async lstat(
    path: string,
    signal?: AbortSignal,
  ): Promise<FileInfo<Description['type']> | undefined> {
    const line = await abortable('lstat', signal, () => this.#link.call(lstat(path), signal))
    const info = describeLine(line)
    if (info === undefined) return checkAbsent(path, line)
    return { version: info.version, type: info.type, size: info.size }
  }

  async readText(ref: FileRef, signal?: AbortSignal): Promise<string> {
    const chunks = this.#chunks(ref, signal, WHOLE_FILE_LIMIT_BYTES)
    return (await Array.fromAsync(decodeText(chunks, ref.path))).join('')
  }

  streamText(ref: FileRef, signal?: AbortSignal): AsyncIterable<string> {
    return decodeText(this.#chunks(ref, signal, Infinity), ref.path)
  }

  /** Of any size. It fails if the file is replaced on the way. */
  streamBytes(ref: FileRef, signal?: AbortSignal): AsyncIterable<Buffer> {
    return this.#chunks(ref, signal, Infinity)
  }

  async readBytes(
    ref: FileRef,
    signal: AbortSignal | undefined,
    maxBytes: number,
  ): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.#chunks(ref, signal, maxBytes)))
  }

  readByteRange(
    ref: FileRef,
    { offset, length }: { offset: number; length: number },
    signal?: AbortSignal,
  ): Promise<Buffer> {
    return abortable('read', signal, async () => {
      const entry = await this.#lookups.entry(ref.realPath)
      checkRead(ref.path, entry, Infinity)
      const range = this.#reader.range(entry, ref.path, offset, offset + length)
      return Buffer.concat(await Array.fromAsync(range))
    })
  }

  listDir(ref: FileRef, signal?: AbortSignal): Promise<DirEntry[]> {
    return abortable('list', signal, async () => {
      const known = this.#lookups.answer(ref.realPath)
      if (known && !known.info && !known.fault) {
        throw FileError.cannot('list', ref.path, 'not found', 'FS_NOT_FOUND')
      }
      const children = await listChildren(this.#link, this.#lookups, ref.realPath, ref.path)
      return children.map(({ name: exactName, realPath, info }): DirEntry => {
        const name = exactName.toWellFormed()
        const child = { name, ref: { path: this.#lookups.rules.join(ref.path, name), realPath } }
        if (info === undefined) return { ...child, type: 'other' }
        const { type, version, size } = followedInfo(info)
        return { ...child, type, version, ...(type === 'file' && { size }) }
      })
    })
  }

  /** Names alone, which is quick even for a huge folder. */
  listNames(path: string, signal?: AbortSignal): Promise<Names> {
    return abortable('list', signal, () => listNames(this.#link, path))
  }

  async makeDir(path: string): Promise<void> {
    const complaint = await this.#link.call(mkdir(path))
    this.#lookups.expire()
    if (complaint !== '') throw FileError.fromComplaint('create', path, complaint)
  }

  writeText(
    ref: FileRef,
    content: string,
    intent: WriteIntent | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<WriteOutcome> {
    const bytes = Buffer.from(content)
    const seenVersion = intent?.kind === 'replaceIfVersion' ? intent.version : undefined
    return this.#writer.apply({
      ...ref,
      policy,
      seenVersion,
      signal,
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent)
        const diffable = isFile(entry) && Math.max(entry.info.size, bytes.length) < DIFF_LIMIT_BYTES
        const basis = diffable ? await this.#readIfAllowed(entry, ref.path) : undefined
        const outcome: Omit<WriteOutcome, 'version'> = {
          operation: entry.info ? 'update' : 'create',
          before: basis ? diffBasis(basis) : null,
          after: withLf(content),
        }
        return { bytes, basis, guarded: intent !== undefined, outcome }
      },
    })
  }

  editText(
    ref: FileRef,
    edit: Edit,
    expected: { version: string } | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<EditOutcome> {
    return this.#writer.apply({
      ...ref,
      policy,
      seenVersion: expected?.version,
      signal,
      plan: async (entry) => {
        checkEdit(ref.path, entry, expected?.version)
        checkRead(ref.path, entry, WHOLE_FILE_LIMIT_BYTES)
        const basis = await abortable('edit', signal, () => this.#reader.whole(entry, ref.path))
        const { bytes, ...outcome } = applyEdit(basis, edit, ref.path)
        return { bytes, basis, guarded: true, outcome }
      },
    })
  }

  async *#chunks(
    ref: FileRef,
    signal: AbortSignal | undefined,
    maxBytes: number,
  ): AsyncGenerator<Buffer> {
    const entry = await abortable('read', signal, () => this.#lookups.entry(ref.realPath))
    checkRead(ref.path, entry, maxBytes)
    const chunks = this.#reader.chunks(entry, ref.path)
    for (let total = 0; ;) {
      const next = await abortable('read', signal, () => chunks.next())
      if (next.done) return
      total += next.value.length
      if (total > maxBytes) throw tooLarge(ref.path, 'content', maxBytes)
      yield next.value
    }
  }

  /** A file can be replaced without being readable. */
  async #readIfAllowed(entry: FileEntry, path: string): Promise<Buffer | undefined> {
    try {
      return await this.#reader.whole(entry, path)
    } catch (error) {
      if (error instanceof FileError) return undefined
      throw error
    }
  }
}

async function abortable<T>(
  verb: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  try {
    signal?.throwIfAborted()
    return await unlessAborted(work(), signal)
  } catch (error) {
    throw signal?.aborted ? new FileError(`${verb} aborted`, 'FS_ABORTED') : error
  }
}

function followedInfo({ version, type, size }: Description): FileInfo {
  return { version, type: type === 'symlink' ? 'other' : type, size }
}
