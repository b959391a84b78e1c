import type { Link } from '../link/link.ts'
import { lstat, mkdir } from '../link/protocol/files.ts'
import { FileError } from './errors.ts'
import {
  Changes,
  type EditOutcome,
  type Move,
  type MoveOutcome,
  type Stored,
  type WriteOutcome,
} from './files/changes.ts'
import {
  abortable,
  checkAbsent,
  checkRead,
  checkResolved,
  tooLarge,
  type WriteIntent,
} from './files/checks.ts'
import { describeLine, type Description, type Entry, type FileRef } from './files/entries.ts'
import { openWindow, type LineWindow, type Opened } from './files/excerpts.ts'
import { listChildren, listNames, type Names } from './files/listing.ts'
import type { Lookups } from './files/lookups.ts'
import { Reader, WHOLE_FILE_LIMIT_BYTES } from './files/reader.ts'
import { decodeText, replacing, type Edit, type Rewrite } from './files/text.ts'
import { Watcher } from './files/watcher.ts'
import { Writer } from './files/writer.ts'
import type { Policy } from './policy.ts'
import type { Preparer } from './prepare.ts'

export type { FileRef }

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

/** What will be done with a path once it is resolved, so that one round trip can serve it all. */
export interface Purpose {
  /** The write itself checks where the path leads, so the last sight of the file will do. */
  forWrite?: boolean | undefined
  /** With no such sight, so will a guess. A write throws `WrongGuess` if it was wrong. */
  mayGuess?: boolean | undefined
  /** The next read of the ref's text shows only these lines, so the others may come blank. */
  window?: LineWindow | undefined
}

/** One machine's files, with the meaning of dsh's `ctx.fs`. All paths are absolute. */
export class Files {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #account: Pick<Preparer, 'account'>
  readonly #reader: Reader
  readonly #changes: Changes
  readonly #watcher: Watcher
  /** Resolved for a window, and not yet read. */
  readonly #opened = new WeakMap<FileRef, Opened>()

  constructor(link: Link, lookups: Lookups, account: Pick<Preparer, 'fence' | 'account'>) {
    this.#link = link
    this.#lookups = lookups
    this.#account = account
    this.#reader = new Reader(link, lookups.memory)
    this.#changes = new Changes(lookups, this.#reader, new Writer(link, lookups, account))
    this.#watcher = new Watcher(link, lookups)
  }

  /** Once probed, paths with these names ride along. `aboveFiles` do so before they are probed. */
  watchNames(names: readonly string[], aboveFiles: readonly string[] = names): void {
    this.#lookups.watchList.watchNames(names, aboveFiles)
  }

  prefetch(paths: readonly string[]): Promise<void> {
    return this.#lookups.prefetch(paths)
  }

  async resolve(
    path: string,
    { forWrite, mayGuess, window, signal }: Purpose & { signal?: AbortSignal | undefined } = {},
  ): Promise<FileRef> {
    const known = forWrite ? this.#lookups.memory.entry(path) : undefined
    if (known) return { path, realPath: known.realPath }
    if (mayGuess) return { path, realPath: this.#lookups.guessRealPath(path), isGuess: true }
    const opened = await abortable('resolve', signal, async () =>
      window
        ? openWindow(this.#lookups, path, window, signal)
        : { entry: await this.#lookups.entry(path, signal) },
    )
    checkResolved(path, opened.entry)
    const ref = { path, realPath: opened.entry.realPath }
    if (window && opened.entry.info?.type === 'file') this.#opened.set(ref, opened)
    return ref
  }

  async stat(ref: FileRef, signal?: AbortSignal): Promise<FileInfo | undefined> {
    const entry = await this.#entry('stat', ref, signal)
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
    return (await Array.fromAsync(this.#text(ref, signal, WHOLE_FILE_LIMIT_BYTES))).join('')
  }

  streamText(ref: FileRef, signal?: AbortSignal): AsyncIterable<string> {
    return this.#text(ref, signal, Infinity)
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

  async readByteRange(
    ref: FileRef,
    { offset, length }: { offset: number; length: number },
    signal?: AbortSignal,
  ): Promise<Buffer> {
    const entry = await this.#entry('read', ref, signal)
    checkRead(ref.path, entry, Infinity)
    const range = this.#reader.range(
      entry,
      ref.path,
      { start: offset, end: offset + length },
      signal,
    )
    return Buffer.concat(await abortable('read', signal, () => Array.fromAsync(range)))
  }

  listDir(ref: FileRef, signal?: AbortSignal): Promise<DirEntry[]> {
    return abortable('list', signal, async () => {
      const known = this.#lookups.answer(ref.realPath)
      if (known && !known.info && !known.fault) {
        throw FileError.cannot('list', ref.path, 'not found', 'FS_NOT_FOUND')
      }
      const children = await listChildren(this.#link, this.#lookups, ref.realPath, ref.path, signal)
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
    return abortable('list', signal, () => listNames(this.#link, path, signal))
  }

  async makeDir(path: string): Promise<void> {
    const { umask } = await this.#account.account()
    const complaint = await this.#lookups.change(mkdir(path, umask))
    if (complaint !== '') throw FileError.fromComplaint('create', path, complaint)
  }

  writeText(
    ref: FileRef,
    content: string,
    intent: WriteIntent | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<WriteOutcome> {
    return this.#changes.writeText(ref, content, intent, { policy, signal })
  }

  writeBytes(
    ref: FileRef,
    bytes: Uint8Array,
    intent: WriteIntent | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<Stored> {
    return this.#changes.writeBytes(ref, Buffer.from(bytes), intent, { policy, signal })
  }

  editText(
    ref: FileRef,
    edit: Edit,
    expected: { version: string } | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<EditOutcome> {
    const change = replacing(edit, ref.path)
    return this.#changes.rewrite('edit', ref, change, expected, { policy, signal })
  }

  patchText(
    ref: FileRef,
    patch: Rewrite,
    expected: { version: string } | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<EditOutcome> {
    return this.#changes.rewrite('patch', ref, patch, expected, { policy, signal })
  }

  deleteFile(
    ref: FileRef,
    expected: { version: string } | undefined,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<{ before: string | null }> {
    return this.#changes.delete(ref, expected, { policy, signal })
  }

  moveFile(
    source: FileRef,
    destination: FileRef,
    move: Move,
    policy: Policy,
    signal?: AbortSignal,
  ): Promise<MoveOutcome> {
    return this.#changes.move(source, destination, move, { policy, signal })
  }

  /** A file, the names in a folder, or an absent path. The function returned ends the watch. */
  async watch(ref: FileRef, changed: () => void, signal?: AbortSignal): Promise<() => void> {
    return this.#watcher.add(ref.realPath, await this.#entry('watch', ref, signal), changed)
  }

  #entry(verb: string, ref: FileRef, signal: AbortSignal | undefined): Promise<Entry> {
    const opened = this.#opened.get(ref)?.entry
    return abortable(verb, signal, async () => opened ?? this.#lookups.entry(ref.realPath, signal))
  }

  async *#text(
    ref: FileRef,
    signal: AbortSignal | undefined,
    maxBytes: number,
  ): AsyncGenerator<string> {
    const padded = this.#opened.get(ref)?.text
    try {
      yield* padded?.(ref.path, signal) ?? decodeText(this.#chunks(ref, signal, maxBytes), ref.path)
    } finally {
      this.#opened.delete(ref)
    }
  }

  async *#chunks(
    ref: FileRef,
    signal: AbortSignal | undefined,
    maxBytes: number,
  ): AsyncGenerator<Buffer> {
    const entry = await this.#entry('read', ref, signal)
    checkRead(ref.path, entry, maxBytes)
    const chunks = this.#reader.chunks(entry, ref.path, signal)
    for (let total = 0; ;) {
      const next = await abortable('read', signal, () => chunks.next())
      if (next.done) return
      total += next.value.length
      if (total > maxBytes) throw tooLarge(ref.path, 'content', maxBytes)
      yield next.value
    }
  }
}

function followedInfo({ version, type, size }: Description): FileInfo {
  return { version, type: type === 'symlink' ? 'other' : type, size }
}
