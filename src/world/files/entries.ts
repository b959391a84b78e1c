import type { Sighting } from '../../link/protocol/files.ts'

export interface FileRef {
  /** As it is shown. */
  path: string
  realPath: string
  /** The machine was not asked for `realPath`. */
  isGuess?: true
}

export interface Description {
  type: 'file' | 'directory' | 'symlink' | 'other'
  size: number
  mode: number
  /** The far side's own words for this state of the file, which a write's guard hands back. */
  stamp: string
  /** Only where the clock is too coarse to show an edit within one second. */
  checksum: string
  version: string
}

/** All that one look found out about a path. */
export interface Entry {
  realPath: string
  /** Nothing if the path is absent. */
  info?: Description
  /** The reason why it can be neither found nor called absent. */
  fault?: string
  /** Absent because a symlink leads nowhere. */
  dangling?: true
  /** The file's first bytes: all of them if fewer than HEAD_BYTES. */
  head?: Buffer
}

export type FileEntry = Entry & { info: Description }

export const HEAD_BYTES = 512 * 1024

const TYPE_BITS: Record<number, Description['type']> = { 8: 'file', 4: 'directory', 10: 'symlink' }
const STAMP = /^(\d+) ([\da-f]+) \S+ [^|/]+\/[^|/]+$/

/** A stamp is `size mode device:inode mtime/ctime`. */
export function describe(stamp: string, checksum = ''): Description {
  const [, size, hexMode] = STAMP.exec(stamp) ?? []
  if (size === undefined || hexMode === undefined) {
    throw new Error(`the machine described a file as ${JSON.stringify(stamp.slice(0, 100))}`)
  }
  const bits = Number.parseInt(hexMode, 16)
  const type = TYPE_BITS[bits >> 12] ?? 'other'
  const sum = type === 'file' && hasCoarseClock(stamp) ? checksum : ''
  return {
    type,
    size: Number(size),
    mode: bits & 0o777,
    stamp,
    checksum: sum,
    version: stamp + sum,
  }
}

/** From `stamp|path`, or nothing if the line is a complaint. */
export function describeLine(line: string): Description | undefined {
  const stamp = line.slice(0, Math.max(0, line.indexOf('|')))
  return STAMP.test(stamp) ? describe(stamp) : undefined
}

export function hasCoarseClock(stamp: string): boolean {
  return /\.0{9}( \+0000)?$/.test(stamp)
}

export function inodeOf(stamp: string): string | undefined {
  return stamp.split(' ')[2]
}

/** A rename changes a file's ctime and nothing else. */
export function sameContent(stamp: string, other: string): boolean {
  return stamp.split('/')[0] === other.split('/')[0]
}

export function entryOf({ found, realPath, stamp, checksum, head }: Sighting): Entry {
  if (found !== 'yes') return absentEntry(realPath, found)
  // With no stamp, it went while the far side was looking.
  if (stamp === undefined) return { realPath }
  return { realPath, info: describe(stamp, checksum), ...(head && { head }) }
}

function absentEntry(realPath: string, found: string): Entry {
  if (found === 'no') return { realPath }
  if (/^link: .*no such file or directory$/is.test(found)) return { realPath, dangling: true }
  return { realPath, fault: found }
}
