import type { Bytes } from '../../bytes.ts'

/**
 * The seam between search and a machine. A scanner walks and greps roughly, in one round trip,
 * and says what it passed over. The hub decides what ripgrep would have said.
 */
export type Scanner = (request: ScanRequest, signal: AbortSignal) => Promise<Scan>

export const asPrefix = (folder: Bytes): Bytes =>
  folder === '' || folder.endsWith('/') ? folder : `${folder}/`

export const MAX_SCAN_BYTES = 32 * 1024 * 1024
/** A thinned scan has about one line in this many. */
export const THIN_BY = 64
/** The least that ripgrep's JSON adds to a match's path, line number and text. */
export const JSON_BYTES_PER_MATCH = 160

/** Paths are relative to the root of the search, with slashes. '' is the root itself. */
export interface Entry {
  path: Bytes
  isFolder: boolean
}

/** Met if all that is given holds. `?` is any one byte and `*` any run, slashes included. */
export interface Condition {
  name?: Bytes
  path?: Bytes
  /** The most names that the path may have. */
  maxDepth?: number
}

export interface SkipHint extends Condition {
  skip: boolean
  foldersOnly: boolean
}

export interface LineFilter {
  /** A POSIX extended regex over bytes, in which 0xFF stands for NUL. */
  expression: Bytes
  /** ASCII that is in every match, for sifting UTF-16 files. */
  literal: string
  /** If the lines, as ripgrep's JSON, would pass this size, a scanner may thin them. */
  answerBytes?: number
}

export interface ScanRequest {
  cwd: string
  /** A folder or a file, as the caller wrote it. */
  root: string
  /** Of each regular file: nothing, its name, its time too, or the lines that pass a filter. */
  report: 'nothing' | 'names' | 'times' | LineFilter
  /** If there are any, a file that meets none is of no interest. */
  only: Condition[]
  /** The last hint that an entry meets decides. A scanner need not obey. */
  hints: SkipHint[]
  /** A file this small is cheaper to search than to test against the hints. */
  smallFileBytes: number
  /**
   * Undefined if ignore files are not wanted. Otherwise the contents that the hints allow for:
   * on finding any other at or above the root, the scan ends as `new-rules` without walking.
   */
  knownRules: Bytes[] | undefined
}

export interface Scan {
  /** `overflow`: it would pass `MAX_SCAN_BYTES`, and any part of it may be missing. */
  outcome: 'complete' | 'new-rules' | 'overflow'
  /** `lines` is a random sample, and `utf16` is of no use. All else is whole. */
  thinned: boolean
  realCwd: Bytes
  /** Undefined if the root is a file. */
  realRoot: Bytes | undefined
  /**
   * By real absolute path, above the root and in every folder entered: `.gitignore`, `.ignore`,
   * `.rgignore`, and `.git` for each repository, holding its `info/exclude`. '' is the global one.
   */
  ruleFiles: Map<Bytes, Bytes>
  skipped: Entry[]
  unreadable: Entry[]
  /** Times sort as text. When lines are asked for, this is only a sample. */
  files: { path: Bytes; time: string }[]
  /** Of text files. A file named as the root counts as text, whatever it holds. */
  lines: Iterable<{ path: Bytes; number: number; content: Bytes }>
  /** Files that begin with a UTF-16 byte order mark, whole. They have no `lines`. */
  utf16: Map<Bytes, Buffer>
}
