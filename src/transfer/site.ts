import { toText } from '../bytes.ts'
import { type Entry, type Problem } from './entries.ts'
import type { Excludes } from './excludes.ts'

/**
 * One end of a copy. A site only lists, reads and writes; all decisions are made above it.
 * Another kind of machine needs an implementation of this and nothing else.
 */
export interface Site {
  /** The machine's id, or 'hub'. */
  readonly id: string
  readonly name: string
  readonly home: string
  readonly tempDirs: readonly string[]
  readonly keepsModes: boolean
  /** Whether a path is a folder, if the site can tell without a round trip. */
  isFolder?(path: string): boolean
  /** Follows links in `path` itself, and none below it. */
  scan(path: string, options: ScanOptions): Promise<Tree>
  /** SHA-256 of each file, in order. */
  digest(root: string, files: Entry[], signal?: AbortSignal): Promise<string[]>
  /** Yields exactly the files asked for, or throws; UnreadableFiles names those to leave out. */
  read(root: string, files: Entry[], signal?: AbortSignal): AsyncIterable<Parcel>
  /** Stages the whole batch, then renames it into place. Changes nothing if `parcels` throws. */
  write(batch: Batch, parcels: AsyncIterable<Parcel>, signal?: AbortSignal): Promise<void>
}

export interface ScanOptions {
  excludes: Excludes
  /** If the path is a folder, scan this child of it instead. */
  into?: string | undefined
  /** All of it is likely to be read next, so the site may start on that. */
  willRead?: boolean
  signal?: AbortSignal | undefined
}

export interface Tree {
  /** Real path, with forward slashes; it need not exist. */
  root: string
  /** Empty if the root is absent. Every entry's parent is here too, and is a folder. */
  entries: Map<string, Entry>
  /** What could not be listed. */
  problems: Problem[]
  /** Real path of the folder where farhand keeps its own state on this site. */
  stateDir: string | undefined
  /** The site's clock less the hub's, or up to a second and a reply's travel below that. */
  clockAheadMs: number
  /** Whether its disk or its tools drop the fraction from a file's time. */
  wholeSeconds: boolean
}

/** A scanned folder on a site. */
export interface Side {
  site: Site
  tree: Tree
}

export const shownRoot = ({ site, tree }: Side): string => `${site.name}:${tree.root}`

/** A file on its way. Streamed content must be read before the next parcel. */
export type Parcel =
  | { entry: Entry; content: Buffer | AsyncIterable<Buffer> }
  /** A hard link to a file earlier in the same batch. */
  | { entry: Entry; sameAs: string }

/** One all-or-nothing upload, and the changes that follow it in the order given here. */
export interface Batch {
  /** Real path of a folder, which is made if absent. */
  root: string
  /** The mode to make it with, so that a private tree is never open to others. */
  rootMode: number | undefined
  /** Folders and links to stage, beside the files that arrive as parcels. */
  staged: Entry[]
  /** Files that must still be as they were scanned. */
  unchanged: Entry[]
  /** Read-only folders to open up for their owner. */
  unlock: Entry[]
  /** Contents before their folders. A folder that is not empty by then stays. */
  remove: Entry[]
  /** Staged names to rename into place; a new folder takes its contents along. */
  moves: { name: string; replaces: boolean }[]
  /** Entries to give their mode and, if folders, their time; contents before their folders. */
  settle: { entry: Entry; mode: boolean }[]
  /** Total size of the files. */
  bytes: number
  /** How many files, folders and links are staged. */
  members: number
}

export class UnreadableFiles extends Error {
  /** Why, by entry name. */
  readonly reasons: Map<string, string>

  constructor(reasons: Map<string, string>) {
    const [name = '', reason] = [...reasons][0] ?? []
    super(`Cannot read ${toText(name)}: ${reason}.`)
    this.reasons = reasons
  }
}
