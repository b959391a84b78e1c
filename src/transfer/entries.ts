/**
 * What a copy knows about one file, folder or symbolic link. Names and link targets are bytes held
 * as latin1 text, so that those which are not UTF-8 survive.
 */
export interface Entry {
  /** Relative to the tree's root, which is itself named ''. */
  name: string
  /** Sockets, pipes and devices are 'special', and never copied. */
  type: 'file' | 'folder' | 'link' | 'special'
  /** Permission bits alone: set-id bits from another machine are not to be trusted. */
  mode: number
  size: number
  mtimeMs: number
  /** When it last changed in any way, which no program can set back; 0 if that is not known. */
  ctimeMs: number
  target?: string
  /** The site's own description of a file, by which it can later tell that it is unchanged. */
  version?: string
}

/** Something that a copy had to leave out. */
export interface Problem {
  path: string
  reason: string
}

export const MAX_ENTRIES: number = 1_000_000
export const STAGE_PREFIX: string = '.farhand-stage-'

export const parentOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf('/'), 0))
export const leafOf = (name: string): string => name.slice(name.lastIndexOf('/') + 1)
export const childOf = (folder: string, leaf: string): string =>
  folder === '' ? leaf : `${folder}/${leaf}`

/** Puts every folder before its contents. */
export const byName = (a: Entry, b: Entry): number => (a.name < b.name ? -1 : 1)

/** The folders above a name, nearest first, ending with the root. */
export function foldersAbove(name: string): string[] {
  const folders: string[] = []
  while (name !== '') folders.push((name = parentOf(name)))
  return folders
}

/** Whether two entries hold the same thing, judging files by size and time. */
export function sameContent(a: Entry, b: Entry): boolean {
  if (a.type !== b.type) return false
  if (a.type !== 'file') return a.target === b.target
  return a.size === b.size && sameTime(a.mtimeMs, b.mtimeMs)
}

function sameTime(a: number, b: number): boolean {
  if (Math.abs(a - b) < 0.01) return true
  // Some tools and file systems keep whole seconds only.
  return (a % 1000 === 0 || b % 1000 === 0) && Math.floor(a / 1000) === Math.floor(b / 1000)
}

export function tooManyEntries(where: string): Error {
  const limit = MAX_ENTRIES.toLocaleString('en')
  return new Error(`${where} holds more than ${limit} entries. Copy it in parts, or exclude some.`)
}

export function totalSize(entries: Entry[]): number {
  return entries.reduce((sum, { size }) => sum + size, 0)
}
