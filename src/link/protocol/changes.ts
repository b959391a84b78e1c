/** Writing and deleting. Neither is ever sent twice. */
import { patienceFor, readSightings, type Sighting } from './files.ts'
import type { Argument, Request } from './request.ts'

/** What must still hold, or nothing is changed. */
export interface Guard {
  path: string
  /** Where `path` must lead. */
  real: string
  /** Empty, `absent`, or the stamp that the file must have. */
  guard: string
  checksum: string
}

export interface Put extends Guard {
  /** Where the new file is staged: beside the old one, or else at `spare`. */
  temp: string
  spare: string
  size: number
  /** The file that gives its attributes and some of its bytes: `real`, another one, or none. */
  basis: string
  /** The stamp that another one must have. */
  basisGuard: string
  /** Of the basis, in octal. */
  mode: string
  /** For a new file and its folders. Empty for that of the connection. */
  umask: string
  /** The new content is this many of the old bytes, the payload, and the old ones from `keepFrom`. */
  keepHead: number
  keepFrom: number
}

export interface Changed {
  /** `outdated`: a guard no longer held. `torn`: a write in place broke off. */
  status: 'done' | 'outdated' | 'failed' | 'torn'
  /** A complaint, or else a last line with the new stamp or with where a torn file's copy is. */
  words: string
  now: Sighting
}

const STATUSES: Record<string, Changed['status']> = { 0: 'done', 8: 'torn', 9: 'outdated' }

export const put = (args: Put, payload: Buffer): Request<Changed> => ({
  ...change('put', { ...args }),
  payload,
  patienceMs: patienceFor(args.size),
})

export const deleteFile = (args: Guard): Request<Changed> => change('delete', { ...args })

function change(
  operation: string,
  args: Record<string, Argument> & { path: string },
): Request<Changed> {
  const { path } = args
  return {
    operation,
    args: { ...args, withContent: [], withoutContent: [path], maxBytes: 0 },
    path,
    isSeenThrough: true,
    read: (reply) => ({
      status: STATUSES[reply.text()] ?? 'failed',
      words: reply.text(),
      now: readSightings(reply, [path]).get(path) as Sighting,
    }),
  }
}
