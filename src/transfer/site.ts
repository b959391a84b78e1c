import { posix } from 'node:path'
import { toText, type Bytes } from '../bytes.ts'
import type { Batch, CommitStep, Receipt } from './commit/batch.ts'
import type { Ownership, Problem, TreeEntry } from './entries.ts'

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
  list(path: string, options: ListOptions): Promise<FoundTree>
  /** SHA-256 of each, in order. */
  digest(root: string, files: (TreeEntry | Slice)[]): Promise<string[]>
  /** Yields exactly the files asked for, or throws; UnreadableFiles names those to leave out. */
  read(root: string, files: TreeEntry[], isPacked?: boolean): AsyncIterable<Parcel>
  /** One after the other, with nothing between them. A file that has shrunk gives less. */
  readSlices(root: string, slices: Slice[], isPacked?: boolean): AsyncIterable<Buffer>
  /** Commits nothing if `parcels` throws. */
  write(batch: Batch, parcels: AsyncIterable<Parcel> | Parcel[]): Promise<Receipt>
}

export interface ListOptions {
  /** Patterns, as in a .gitignore, of folders that the site need not enter. */
  skip: readonly string[]
  /** If the path is a folder, list this child of it instead. */
  into?: string | undefined
}

export interface FoundTree {
  /** Real path, with forward slashes; it need not exist. */
  root: string
  /** The root if that is a folder, or else the nearest folder above it. */
  base: { path: string; entry: TreeEntry }
  /** Empty if the root is absent. Every entry's parent is here too, and is a folder. */
  entries: Map<Bytes, TreeEntry>
  /** What is there and is not among the entries, without what lies below it. */
  leftOut: (TreeEntry | Pick<TreeEntry, 'name' | 'type'>)[]
  /** What could not be listed. */
  problems: Problem[]
  /** Real path of the folder where farhand keeps its own state on this site. */
  stateDir: string | undefined
  /** Who writes there; undefined where files have no owner to keep. */
  user: (Ownership & { groups: number[] }) | undefined
  /** The least and the most by which the site's clock can be ahead of the hub's. */
  clockAheadMs: { least: number; most: number }
  /** Whether its disk or its tools drop the fraction from a file's time. */
  wholeSeconds: boolean
}

/** A listed folder on a site. */
export interface Tree extends FoundTree {
  site: Site
  /** A lone file's name on its disk. Its entry has the name of the copy. */
  loneName?: Bytes
}

export const shownRoot = ({ site, root }: Tree): string => `${site.name}:${root}`

/** An entry or a slice of it, under the name by which its site knows it. */
export function onDisk<Named extends { name: Bytes }>({ loneName }: Tree, item: Named): Named {
  return loneName === undefined ? item : { ...item, name: loneName }
}

export function problemAt(tree: Tree, name: Bytes, reason: string): Problem {
  return { path: posix.join(tree.root, toText(onDisk(tree, { name }).name)), reason }
}

/** Takes one step, outside any batch of files. */
export function takeStep(site: Site, root: string, step: CommitStep): Promise<Receipt> {
  return site.write({ root, open: [step], staged: [], bytes: 0, members: 0 }, [])
}

/** Some bytes of a file. */
export interface Slice {
  name: Bytes
  start: number
  size: number
}

/** A file on its way, with the size that it has now. Streamed content must be read before the next. */
export type Parcel =
  | { entry: TreeEntry; content: Buffer | AsyncIterable<Buffer> }
  /** A hard link to a file earlier in the same batch. */
  | { entry: TreeEntry; sameAs: Bytes }

export class UnreadableFiles extends Error {
  /** Why, by entry name. */
  readonly reasons: Map<Bytes, string>

  constructor(reasons: Map<Bytes, string>) {
    const [name = '', reason] = [...reasons][0] ?? []
    super(`Cannot read ${toText(name)}: ${reason}.`)
    this.reasons = reasons
  }
}
