/** The operations on commands and their processes. */
import type { Reply } from '../frames.ts'
import { noResult, type Request } from './request.ts'

/** The process that leads a command's group or session. `start` is empty where it is not known. */
export interface Root {
  pid: number
  start: string
}

/** What a supervisor says, by a lane's notice or on the command's own channel. */
export type News =
  | { kind: 'tty'; device: string }
  | { kind: 'pid'; pid: number; root: Root }
  | { kind: 'runs' }
  | { kind: 'refused'; why: string }
  /** A signal is a negative code. */
  | { kind: 'exit'; code: number }

export function readNews(line: string): News {
  const [kind, first = '', root = '', start = ''] = line.trim().split(' ')
  if (kind === 'tty') return { kind, device: first }
  if (kind === 'pid') return { kind, pid: Number(first), root: rootOf(root, start) }
  if (kind === 'runs') return { kind }
  if (kind === 'exit') return { kind, code: Number(first) }
  return { kind: 'refused', why: first }
}

/** For stdout and for stderr. */
export type Both<Value> = readonly [Value, Value]

export interface Spawn {
  job: string
  cwd: string
  prelude: string
  environment: readonly string[]
  argv: readonly string[]
  /** A stream is kept whole up to `spill` bytes. Past that, at least its last `keep` bytes are. */
  limits: Both<{ spill: number; keep: number }>
  /** Only in sh. Nothing is dropped before the hub has read it: the command waits instead. */
  waits: boolean
}

/**
 * Starts a command whose output stays on the machine. False if there is nowhere to write it.
 * The requests that are sent with this one run when that output has ended.
 */
export function spawn({ limits: [out, err], ...args }: Spawn, stdin: Buffer): Request<boolean> {
  const limits = { outSpill: out.spill, outKeep: out.keep, errSpill: err.spill, errKeep: err.keep }
  return {
    operation: 'spawn',
    args: { ...args, ...limits },
    payload: stdin,
    inLane: true,
    read: (reply) => reply.text() !== '',
  }
}

/** A run of a stream's bytes. Only a stream that is kept whole has just one, which starts at 0. */
export interface Segment {
  startsAt: number
  endsAt: number
  /** Of `bytes`, in the whole stream. */
  offset: number
  bytes: Buffer
}

/** Of a stream's bytes from the offset `from` on, the last `keep`, and of those the first `most`. */
export interface Range {
  from: number
  keep: number
  most: number
}

/** The machine's own record of a job. */
export interface Report {
  /** The spawn arrived, and its record has not been removed. */
  isRecorded: boolean
  refusal: string | undefined
  /** Only while its group lives. */
  root: Root | undefined
  exitCode: number | undefined
  /** It was signalled before it had exited. */
  wasStopped: boolean
  /** Both streams have ended. */
  isClosed: boolean
  output: Both<Segment[]>
}

export function report(
  job: string,
  root: Root | undefined,
  [out, err]: Both<Range>,
): Request<Report> {
  const ranges = { outFrom: out.from, outKeep: out.keep, errFrom: err.from, errKeep: err.keep }
  const args = { job, ...rootArgs(root), ...ranges, outMost: out.most, errMost: err.most }
  return { operation: 'job', args, read: readReport }
}

export interface Signal {
  job?: string
  /** `0` only looks. */
  signal: 'HUP' | 'TERM' | 'KILL' | '0'
  root?: Root
  /** Members from an earlier reply, which may since have lost their parents. */
  known: readonly string[]
  /** Does nothing if the command has exited by itself. */
  sparesExited?: boolean
}

/** Gives the processes that were there to be signalled. */
export function signalTree({ root, known, ...args }: Signal): Request<string[] | 'spared'> {
  return {
    operation: 'signal',
    args: { job: '', sparesExited: false, ...args, ...rootArgs(root), known: known.join(' ') },
    inLane: true,
    read: (reply) => (reply.text() === '' ? (reply.text().match(/\d[\d.]*/g) ?? []) : 'spared'),
  }
}

/** Removes all that the jobs left, but for the output files named. */
export function forget(names: readonly string[], spills: readonly string[]): Request {
  return { operation: 'forget', args: { names, spills }, read: noResult }
}

/** The absolute path of each program, or nothing. */
export function which(
  names: readonly string[],
  searchPath: string,
): Request<(string | undefined)[]> {
  return {
    operation: 'which',
    args: { names, searchPath },
    repeatable: true,
    path: searchPath,
    read: (reply) => names.map(() => reply.text() || undefined),
  }
}

/** PowerShell only. Gives what the script wrote to `$reply`. The script must change nothing. */
export function script(text: string, variables: Record<string, string>): Request<Buffer> {
  return {
    operation: 'script',
    args: { text, names: Object.keys(variables), values: Object.values(variables) },
    repeatable: true,
    patienceMs: Infinity,
    read: (reply) => reply.bytes(),
  }
}

function rootArgs(root: Root | undefined): Request['args'] {
  return { root: root?.pid ?? '', rootStart: root?.start ?? '' }
}

function rootOf(digits: string, start: string): Root {
  const pid = Number(digits)
  // A signal to group 0 or 1 would go to the lane, or to every process of the account.
  if (!Number.isSafeInteger(pid) || pid <= 1) throw new Error(`${pid} is not a command's PID`)
  return { pid, start }
}

function readReport(reply: Reply): Report {
  const records = reply.text().trim().split(' ')
  const named = (prefix: string): string | undefined =>
    records.find((record) => record.startsWith(prefix))?.slice(prefix.length)
  const [root, start, exit] = [reply.text(), reply.text(), named('exit.')]
  return {
    isRecorded: records.includes('job'),
    refusal: named('refused.'),
    root: root === '' ? undefined : rootOf(root, start),
    exitCode: exit === undefined ? undefined : Number(exit),
    wasStopped: records.includes('stopped'),
    isClosed: records.includes('closed.stdout') && records.includes('closed.stderr'),
    output: [readSegments(reply), readSegments(reply)],
  }
}

function readSegments(reply: Reply): Segment[] {
  const segments: Segment[] = []
  for (let start; (start = reply.text()) !== '';) {
    const startsAt = Number(start)
    const [endsAt, offset] = [startsAt + Number(reply.text()), startsAt + Number(reply.text())]
    if (!Number.isSafeInteger(offset)) throw new Error('it sent output with no offset')
    segments.push({ startsAt, endsAt, offset, bytes: reply.bytes() })
  }
  return segments.sort((left, right) => left.startsAt - right.startsAt)
}
