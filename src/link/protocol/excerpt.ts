/** As much of a text file as it takes to show some of its lines. */
import type { Reply } from '../frames.ts'
import { patienceFor } from './files.ts'
import type { Request } from './request.ts'

export interface ExcerptWanted {
  path: string
  /** The stamp of the content that the hub has, if any. */
  known: string
  /** A file up to this size comes whole. */
  wholeBytes: number
  /** What to send of a larger one, if anything. */
  lines?: LinesWanted
}

export interface LinesWanted {
  /** A NUL among this many first bytes makes a file binary. */
  sampleBytes: number
  /** A file up to this size is checked to be UTF-8 from end to end; with a slow grep, a 16th of it. */
  checkedBytes: number
  /** Counted from 1. */
  first: number
  count: number
  /** Each line is cut at `lineBytes`, and all of them at `maxBytes`. */
  lineBytes: number
  maxBytes: number
}

export type Excerpt =
  /** The hub has the content, or must ask for it in another way to learn what is wrong. */
  | { kind: 'nothing' }
  | { kind: 'whole'; bytes: Buffer }
  | { kind: 'binary' | 'invalid' }
  | { kind: 'lines'; bytes: Buffer; totalLines: number }

/** `fileBytes` may change, as when a look just before this request is answered. */
export function excerpt(
  { lines, ...args }: ExcerptWanted,
  fileBytes: () => number,
): Request<Excerpt> {
  return {
    operation: 'excerpt',
    args: { ...args, count: 0, ...lines },
    path: args.path,
    repeatable: true,
    patienceMs: () => patienceFor(fileBytes()),
    read: (reply) => readExcerpt(reply, args),
  }
}

function readExcerpt(reply: Reply, { wholeBytes }: ExcerptWanted): Excerpt {
  const kind = reply.text()
  if (kind === 'binary') return { kind }
  if (kind === 'whole') {
    const [bytes, failure] = [reply.bytes(), reply.text()]
    // Files under /proc hold more than they state.
    return failure === '' && bytes.length <= wholeBytes ? { kind, bytes } : { kind: 'nothing' }
  }
  if (kind !== 'lines') return { kind: 'nothing' }
  const endsInNewline = Number(reply.text()) === 1
  const bytes = Buffer.from(reply.bytes().map((byte) => (byte === 0xff ? 0 : byte)))
  const findings = reply.text()
  if (findings.includes('invalid')) return { kind: 'invalid' }
  const newlines = /\d+/.exec(findings)?.[0]
  if (newlines === undefined) return { kind: 'nothing' }
  return { kind, bytes, totalLines: Number(newlines) + (endsInNewline ? 0 : 1) }
}
