import type { Link } from '../../link/link.ts'
import { nameFromBytes } from '../../link/names.ts'
import { list, names, type Listing } from '../../link/protocol/files.ts'
import { FileError } from '../errors.ts'
import { describe, hasCoarseClock, type Description } from './entries.ts'
import type { Lookups } from './lookups.ts'

export interface Child {
  name: string
  realPath: string
  /** Of what a symlink leads to, and nothing if it leads nowhere. */
  info: Description | undefined
}

export interface Names {
  realPath: string
  entries: { name: string; directory: boolean }[]
}

/** One round trip, and one more if the folder holds symlinks. */
export async function listChildren(
  link: Link,
  lookups: Lookups,
  folder: string,
  shownAs: string,
  signal: AbortSignal | undefined,
): Promise<Child[]> {
  const { realPath, listing } = opened(await link.call(list(folder), signal), shownAs)
  // Lines are `stamp|./name`. A stamp holds no newline and a name no slash, so the cuts are sure.
  const children = Array.from(
    listing.matchAll(/([^\n|]+)\|\.\/([^/]+)\n(?=\d+ [\da-f]+ \S+ [^\n|/]+\/|$)/g),
    ([, stamp = '', bytes = '']): Child => {
      const name = nameFromBytes(Buffer.from(bytes, 'latin1'))
      return { name, realPath: lookups.rules.join(realPath, name), info: describe(stamp) }
    },
  )
  const unsure = children.filter(
    ({ info }) => info?.type === 'symlink' || (info?.type === 'file' && hasCoarseClock(info.stamp)),
  )
  if (unsure.length > 0) {
    const paths = unsure.map((child) => child.realPath)
    const entries = await lookups.look(paths, { content: false, signal })
    for (const child of unsure) {
      const entry = entries.get(child.realPath)
      child.info = entry?.info
      if (entry?.info !== undefined) child.realPath = entry.realPath
    }
  }
  return children.sort(byName)
}

export async function listNames(
  link: Link,
  folder: string,
  signal: AbortSignal | undefined,
): Promise<Names> {
  const { realPath, listing } = opened(await link.call(names(folder), signal), folder)
  const entries = listing
    .split('/')
    .slice(0, -1)
    .map((record) => ({
      name: Buffer.from(record.slice(1), 'latin1').toString(),
      directory: record.startsWith('d'),
    }))
  return { realPath, entries: entries.sort(byName) }
}

function opened(reply: Listing, shownAs: string): { realPath: string; listing: string } {
  if ('complaint' in reply) throw FileError.fromComplaint('list', shownAs, reply.complaint)
  return { realPath: reply.realPath, listing: reply.records.toString('latin1') }
}

function byName(left: { name: string }, right: { name: string }): number {
  return left.name.localeCompare(right.name)
}
