import { unlessAborted } from '../../link/waiting.ts'
import { FileError } from '../errors.ts'
import type { Entry, FileEntry } from './entries.ts'

// Which state of a file gives which refusal. The codes and the words are dsh's.

export type WriteIntent = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: string }

export function isFile(entry: Entry): entry is FileEntry {
  return entry.info?.type === 'file'
}

export function checkResolved(path: string, { fault }: Entry): void {
  if (fault === undefined) return
  const error = FileError.fromComplaint('resolve', path, fault)
  if (error.code !== 'FS_NOT_DIRECTORY') throw error
  throw FileError.cannot(
    'resolve',
    path,
    'a parent path segment is not a directory',
    'FS_NOT_FOUND',
  )
}

export function checkRead(
  path: string,
  entry: Entry,
  maxBytes: number,
): asserts entry is FileEntry {
  checkResolved(path, entry)
  if (!entry.info) throw FileError.cannot('read', path, 'not found', 'FS_NOT_FOUND')
  if (!isFile(entry)) throw notRegular('read', path)
  if (entry.info.size > maxBytes) throw tooLarge(path, `${entry.info.size} bytes`, maxBytes)
}

export function checkWrite(path: string, entry: Entry, intent: WriteIntent | undefined): void {
  checkResolved(path, entry)
  if (entry.info && !isFile(entry)) throw notRegular('write', path)
  if (intent?.kind === 'replaceIfVersion') {
    if (!entry.info)
      throw FileError.cannot('write', path, 'file no longer exists', 'FS_STALE_VERSION')
    if (entry.info.version !== intent.version) throw stale('write', path)
  } else if (intent?.kind === 'createIfAbsent') {
    if (entry.dangling) throw notRegular('write', path)
    const message = `cannot overwrite existing "${path}" without reading it first`
    if (entry.info) throw new FileError(message, 'FS_NOT_OBSERVED')
  }
}

/** For a change that needs the file to be there. */
export function checkExisting(
  verb: string,
  path: string,
  entry: Entry,
  seenVersion: string | undefined,
): asserts entry is FileEntry {
  checkResolved(path, entry)
  if (!entry.info) throw stale(verb, path)
  if (!isFile(entry)) throw notRegular(verb, path)
  if (seenVersion !== undefined && seenVersion !== entry.info.version) throw stale(verb, path)
}

/** To a stat, a path that is missing or runs through a file is simply absent. */
export function checkAbsent(path: string, complaint: string): undefined {
  const error = FileError.fromComplaint('stat', path, complaint)
  if (error.code !== 'FS_NOT_FOUND' && error.code !== 'FS_NOT_DIRECTORY') throw error
  return undefined
}

export function tooLarge(path: string, what: string, maxBytes: number): FileError {
  const why = `${what} exceeds the ${maxBytes}-byte limit`
  return FileError.cannot('read', path, why, 'FS_TOO_LARGE')
}

export function stale(verb: string, path: string): FileError {
  return FileError.cannot(verb, path, 'file changed since it was read', 'FS_STALE_VERSION')
}

export function aborted(verb: string): FileError {
  return new FileError(`${verb} aborted`, 'FS_ABORTED')
}

export async function abortable<T>(
  verb: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  try {
    signal?.throwIfAborted()
    return await unlessAborted(work(), signal)
  } catch (error) {
    throw signal?.aborted ? aborted(verb) : error
  }
}

function notRegular(verb: string, path: string): FileError {
  return FileError.cannot(verb, path, 'not a regular file', 'FS_NOT_REGULAR_FILE')
}
