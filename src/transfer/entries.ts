import type { Bytes } from '../bytes.ts'

/** What a copy knows about one file, folder or symbolic link. */
export interface TreeEntry extends Ownership {
  /** Relative to the tree's root, which is itself named ''. */
  name: Bytes
  /** Sockets, pipes and devices are 'special', and never copied. */
  type: 'file' | 'folder' | 'link' | 'special'
  /** Permission bits alone: set-id bits from another machine are not to be trusted. */
  mode: number
  size: number
  mtimeMs: number
  /** When it last changed in any way, which no program can set back; 0 if that is not known. */
  ctimeMs: number
  target?: Bytes
  /** A folder's number on its disk. */
  inode?: number
  /** Its size and time in the words of a machine's tools, which can tell by them that it is unchanged. */
  version?: string
}

export interface Ownership {
  uid: number
  gid: number
}

export type Pair<T> = [T, T]

/** Something that a copy had to leave undone. */
export interface Problem {
  path: string
  reason: string
}

export const MAX_ENTRIES: number = 1_000_000
export const STAGE_PREFIX: string = '.farhand-stage-'

export const parentOf = (name: Bytes): Bytes => name.slice(0, Math.max(name.lastIndexOf('/'), 0))
export const leafOf = (name: Bytes): Bytes => name.slice(name.lastIndexOf('/') + 1)
export const childOf = (folder: Bytes, leaf: Bytes): Bytes =>
  folder === '' ? leaf : `${folder}/${leaf}`

/** Puts every folder before its contents. */
export const byName = (a: TreeEntry, b: TreeEntry): number => (a.name < b.name ? -1 : 1)

export const isFile = ({ type }: TreeEntry): boolean => type === 'file'
export const isFolder = ({ type }: TreeEntry): boolean => type === 'folder'

/** The folders above a name, nearest first, ending with the root. */
export function foldersAbove(name: Bytes): Bytes[] {
  const folders: Bytes[] = []
  while (name !== '') folders.push((name = parentOf(name)))
  return folders
}

export type Content = Pick<TreeEntry, 'type' | 'size' | 'mtimeMs' | 'target'>

/** Whether two entries hold the same thing, judging files by size and time. */
export function sameContent(a: Content, b: Content): boolean {
  if (a.type !== b.type) return false
  if (a.type !== 'file') return a.target === b.target
  return a.size === b.size && sameTime(a.mtimeMs, b.mtimeMs)
}

export function sameTime(a: number, b: number): boolean {
  if (Math.abs(a - b) < 0.01) return true
  // Some tools and file systems keep whole seconds only.
  return (a % 1000 === 0 || b % 1000 === 0) && Math.floor(a / 1000) === Math.floor(b / 1000)
}

export function tooManyEntries(where: string): Error {
  const limit = MAX_ENTRIES.toLocaleString('en')
  return new Error(`${where} holds more than ${limit} entries. Copy it in parts, or exclude some.`)
}

export function totalSize(entries: readonly { size: number }[]): number {
  return entries.reduce((sum, { size }) => sum + size, 0)
}
