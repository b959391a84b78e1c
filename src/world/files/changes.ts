// What each change of a file means. Deletes, moves and writes of bytes are those of a later dsh:
// packages/fs/fs/src/index.ts at 0808eb82, and packages/fs/fs-local/src/index.ts at 53f68a03.
import { LinkError } from '../../link/errors.ts'
import { FileError } from '../errors.ts'
import type { Policy } from '../policy.ts'
import {
  abortable,
  checkExisting,
  checkRead,
  checkWrite,
  isFile,
  type WriteIntent,
} from './checks.ts'
import type { Entry, FileEntry, FileRef } from './entries.ts'
import type { Lookups } from './lookups.ts'
import { WHOLE_FILE_LIMIT_BYTES, type Reader } from './reader.ts'
import { diffBasis, rewrite, withLf, type Rewrite } from './text.ts'
import { ABSENT, type Writer } from './writer.ts'

/** What all changes have in common. */
export interface Terms {
  policy: Policy
  signal: AbortSignal | undefined
}

export interface Stored {
  operation: 'create' | 'update'
  version: string
}

export interface WriteOutcome extends Stored {
  before: string | null
  after: string
}

export interface EditOutcome {
  version: string
  before: string
  after: string
}

export interface Move {
  /** Changes the text on its way. */
  rewrite?: Rewrite | undefined
  expectedSource?: { version: string } | undefined
  expectedDestination?: WriteIntent | undefined
}

export type MoveOutcome = { sourceBefore: string; destination: WriteOutcome } & (
  | { sourceDeleted: true }
  | { sourceDeleted: false; sourceFailure: { code: string; message: string } }
)

/** dsh shows no diff when either side is this large. */
const DIFF_LIMIT_BYTES = 10 * 1024 * 1024

export class Changes {
  readonly #lookups: Lookups
  readonly #reader: Reader
  readonly #writer: Writer

  constructor(lookups: Lookups, reader: Reader, writer: Writer) {
    this.#lookups = lookups
    this.#reader = reader
    this.#writer = writer
  }

  writeText(
    ref: FileRef,
    content: string,
    intent: WriteIntent | undefined,
    terms: Terms,
  ): Promise<WriteOutcome> {
    const bytes = Buffer.from(content)
    return this.#writer.apply({
      ...writing(ref, intent, terms),
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent)
        const basis = await this.#readForDiff(entry, ref.path, bytes)
        const outcome = describeWrite(entry, basis, withLf(content))
        return { bytes, basis, guarded: intent !== undefined, outcome }
      },
    })
  }

  writeBytes(
    ref: FileRef,
    bytes: Buffer,
    intent: WriteIntent | undefined,
    terms: Terms,
  ): Promise<Stored> {
    return this.#writer.apply({
      ...writing(ref, intent, terms),
      plan: async (entry) => {
        checkWrite(ref.path, entry, intent)
        const basis = this.#lookups.memory.content(entry)
        const outcome = { operation: operationOn(entry) }
        return { bytes, basis, guarded: intent !== undefined, outcome }
      },
    })
  }

  /** `verb` is for the errors. */
  rewrite(
    verb: string,
    ref: FileRef,
    change: Rewrite,
    expected: { version: string } | undefined,
    terms: Terms,
  ): Promise<EditOutcome> {
    return this.#writer.apply({
      ...writing(ref, expected, terms),
      plan: async (entry) => {
        checkExisting(verb, ref.path, entry, expected?.version)
        const basis = await this.#readWhole(entry, ref.path, terms)
        const { bytes, ...outcome } = rewrite(verb, ref.path, basis, change)
        return { bytes, basis, guarded: true, outcome }
      },
    })
  }

  async delete(
    ref: FileRef,
    expected: { version: string } | undefined,
    terms: Terms,
  ): Promise<{ before: string | null }> {
    const { before } = await this.#writer.apply({
      ...writing(ref, expected, terms),
      verb: 'delete',
      plan: async (entry) => {
        checkExisting('delete', ref.path, entry, expected?.version)
        // dsh can do without the old text, so none is fetched for it.
        const known = this.#lookups.memory.content(entry)
        const outcome = {
          before: known && known.length < DIFF_LIMIT_BYTES ? diffBasis(known) : null,
        }
        return { bytes: undefined, guarded: expected !== undefined, outcome }
      },
    })
    return { before }
  }

  /** Publishes the destination, and then deletes the source if it is still what was copied. */
  async move(
    source: FileRef,
    destination: FileRef,
    move: Move,
    terms: Terms,
  ): Promise<MoveOutcome> {
    const { expectedSource, expectedDestination: intent } = move
    const { copied, sourceBefore, ...written } = await this.#writer.apply({
      ...writing(destination, intent, terms),
      plan: async (entry) => {
        const from = await this.#lookups.entry(source.path, terms.signal)
        await this.#writer.checkFence(source.path, from.realPath, terms.policy)
        if (from.realPath === entry.realPath)
          throw new FileError(`cannot move "${source.path}" to itself`, 'FS_SAME_TARGET')
        checkExisting('move', source.path, from, expectedSource?.version)
        checkWrite(destination.path, entry, intent)
        const basis = await this.#readWhole(from, source.path, terms)
        const text = rewrite('move', source.path, basis, move.rewrite ?? ((same) => same))
        const bytes = text.after === text.before ? basis : text.bytes
        const replaced = await this.#readForDiff(entry, destination.path, bytes)
        const outcome = {
          ...describeWrite(entry, replaced, text.after),
          sourceBefore: text.before,
          copied: { version: from.info.version },
        }
        return { bytes, basis, source: from, guarded: intent !== undefined, outcome }
      },
    })
    const moved = { sourceBefore, destination: written }
    try {
      await this.delete(source, copied, { ...terms, signal: undefined })
      return { ...moved, sourceDeleted: true }
    } catch (error) {
      if (error instanceof LinkError && error.sent) throw error
      const code = error instanceof FileError ? error.code : 'FS_IO_ERROR'
      const { message } = error as Error
      return { ...moved, sourceDeleted: false, sourceFailure: { code, message } }
    }
  }

  #readWhole(entry: FileEntry, path: string, { signal }: Terms): Promise<Buffer> {
    checkRead(path, entry, WHOLE_FILE_LIMIT_BYTES)
    return abortable('read', signal, () => this.#reader.whole(entry, path, signal))
  }

  async #readForDiff(entry: Entry, path: string, after: Buffer): Promise<Buffer | undefined> {
    if (!isFile(entry) || Math.max(entry.info.size, after.length) >= DIFF_LIMIT_BYTES)
      return undefined
    try {
      return await this.#reader.whole(entry, path)
    } catch (error) {
      // A file can be replaced without being readable.
      if (error instanceof FileError) return undefined
      throw error
    }
  }
}

function writing(
  ref: FileRef,
  intent: WriteIntent | { version: string } | undefined,
  terms: Terms,
) {
  const expected = intent && ('version' in intent ? intent.version : ABSENT)
  return { verb: 'write', ref, expected, ...terms } as const
}

function operationOn(entry: Entry): Stored['operation'] {
  return entry.info ? 'update' : 'create'
}

function describeWrite(
  entry: Entry,
  replaced: Buffer | undefined,
  after: string,
): Omit<WriteOutcome, 'version'> {
  return { operation: operationOn(entry), before: replaced ? diffBasis(replaced) : null, after }
}
