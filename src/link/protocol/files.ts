/** The operations on files. A complaint is a tool's own words in the C locale, or nothing. */
import type { Reply } from '../frames.ts'
import { nameToBytes } from '../names.ts'
import type { Request } from './request.ts'

export const BLOCK_BYTES = 65_536

/** How long the machine may be silent while it goes through a file: 20 s, and 1 s for each 2 MB. */
export const patienceFor = (fileBytes: number): number => 20_000 + fileBytes / 2000

/** What the machine saw at one path. */
export interface Sighting {
  /** `yes`, `no`, or the reason why neither can be said. */
  found: string
  realPath: string
  /** `size mode device:inode mtime/ctime`. Nothing if the path is absent, or has just gone. */
  stamp?: string | undefined
  checksum?: string | undefined
  /** A readable file's first bytes, if they were asked for. */
  head?: Buffer | undefined
}

export interface Look {
  withContent: readonly string[]
  withoutContent: readonly string[]
  maxBytes: number
}

export function look(args: Look): Request<Map<string, Sighting>> {
  const paths = [...args.withContent, ...args.withoutContent]
  return {
    ...question('look', paths[0] ?? '', (reply) => readSightings(reply, paths)),
    args: { ...args },
  }
}

/** `stamp|path`, or a complaint. */
export const lstat = (path: string): Request<string> =>
  question('lstat', path, (reply) => reply.text())

export interface Blocks {
  bytes: Buffer
  complaint: string
  /** As from `lstat`, after the read. */
  after: string
}

export const read = (path: string, firstBlock: number, blocks: number): Request<Blocks> => ({
  ...question('read', path, (reply) => ({
    bytes: reply.bytes(),
    complaint: reply.text(),
    after: reply.text(),
  })),
  args: { path, firstBlock, blocks },
})

export type Listing = { complaint: string } | { realPath: string; records: Buffer }

/** Its records are `stamp|./name` and a newline. */
export const list = (path: string): Request<Listing> => question('list', path, readListing)

/** Its records are `d` or `f`, a name and a slash. */
export const names = (path: string): Request<Listing> => question('names', path, readListing)

/** Makes the folders above it too, and gives the complaint. */
export const mkdir = (path: string, umask = ''): Request<string> => ({
  ...question('mkdir', path, (reply) => reply.text()),
  args: { path, umask },
})

function question<Result>(
  operation: string,
  path: string,
  readReply: (reply: Reply) => Result,
): Request<Result> {
  return { operation, args: { path }, path, repeatable: true, read: readReply }
}

function readListing(reply: Reply): Listing {
  const complaint = reply.text()
  return complaint === '' ? { realPath: reply.text(), records: reply.bytes() } : { complaint }
}

export function readSightings(reply: Reply, paths: readonly string[]): Map<string, Sighting> {
  const places = paths.map((path) => ({
    path,
    found: reply.text(),
    realPath: reply.text(),
    hasContent: reply.text() !== '',
  }))
  const nextStamp = stampReader(reply.bytes())
  const checksums = reply.text().split('\n').values()
  return new Map(
    places.map(({ path, found, realPath, hasContent }): [string, Sighting] => {
      if (found !== 'yes') return [path, { found, realPath }]
      const [stamp, checksum] = [nextStamp(realPath), checksums.next().value]
      const bytes = hasContent ? reply.bytes() : undefined
      const head = hasContent && reply.text() === '' ? bytes : undefined
      return [path, { found, realPath, stamp, checksum, head }]
    }),
  )
}

/** Names may hold newlines, so lines are matched against the names expected, in order. */
function stampReader(lines: Buffer): (realPath: string) => string | undefined {
  let at = 0
  return (realPath) => {
    const ending = nameToBytes(`|${realPath}\n`)
    const bar = lines.indexOf('|', at)
    if (bar === -1 || !lines.subarray(bar, bar + ending.length).equals(ending)) return undefined
    const stamp = lines.toString('latin1', at, bar)
    at = bar + ending.length
    return stamp
  }
}
