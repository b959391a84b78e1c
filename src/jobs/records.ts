/** Reads what the scripts in posix/ print. All of it is untrusted. */
import { isRecord } from '../machines/shape.ts'
import type { KeptJob, LogPiece } from './job.ts'

const RECORD_VERSION = 1

export type Description = Pick<KeptJob, 'command' | 'cwd' | 'mode'>

/** The one line of a job's job.json. */
export function describe(description: Description): string {
  return JSON.stringify({ version: RECORD_VERSION, ...description })
}

export function readJobs(output: Buffer): KeptJob[] {
  return output.toString().split('\n').filter(Boolean).map(readJob)
}

export function readJob(line: string): KeptJob {
  const [name = '', running, marks = '', json = ''] = line.split('\t')
  const [, startedAt = 0] = / started\.(\d{1,12})/.exec(marks) ?? []
  const [, stoppedAt] = / stopped\.(\d{1,12})/.exec(marks) ?? []
  const [, exitCode, exitedAt] = / exit\.(\d{0,3})\.(\d{1,12})/.exec(marks) ?? []
  const endedAt = running === 'yes' ? undefined : (exitedAt ?? stoppedAt)
  const description = readDescription(json)
  const ending = stoppedAt ? 'stopped' : exitCode ? 'exited' : 'interrupted'
  return {
    name,
    origin: 'kept',
    ...(description ?? { command: '', cwd: '' }),
    state: !description ? 'unreadable' : running === 'yes' ? 'running' : ending,
    startedAt: Number(startedAt) * 1000,
    ...(endedAt && { endedAt: Number(endedAt) * 1000 }),
    ...(exitCode && { exitCode: Number(exitCode) }),
    ...(marks.includes(' lost') && { lostOutput: true }),
  }
}

/** Nothing for a damaged one, or one that a newer version wrote. */
function readDescription(json: string): Description | undefined {
  let fields: unknown
  try {
    fields = JSON.parse(json)
  } catch {
    return undefined
  }
  if (!isRecord(fields) || fields['version'] !== RECORD_VERSION) return undefined
  const { command, cwd, mode } = fields
  if (typeof command !== 'string' || typeof cwd !== 'string') return undefined
  return { command, cwd, ...(typeof mode === 'string' && { mode }) }
}

interface Segment {
  offset: number
  size: number
  skipped: number
  bytes: Buffer
}

/** The bytes that came and have no gap among them: the first such, or for a tail the last. */
export function readLog(output: Buffer, from: number): Omit<LogPiece, 'job'> {
  const segments = [...segmentsOf(output)].sort((a, b) => a.offset - b.offset)
  const total = Math.max(0, ...segments.map(({ offset, size }) => offset + size))
  const runs: { start: number; bytes: Buffer }[] = []
  for (const { offset, skipped, bytes } of segments.filter(({ bytes }) => bytes.length > 0)) {
    const last = runs.at(-1)
    const follows = last && last.start + last.bytes.length === offset + skipped
    if (follows) last.bytes = Buffer.concat([last.bytes, bytes])
    else runs.push({ start: offset + skipped, bytes })
  }
  const next = from < 0 ? total : (segments.find(({ offset }) => offset > from)?.offset ?? from)
  return { ...(runs.at(from < 0 ? -1 : 0) ?? { start: next, bytes: Buffer.alloc(0) }), total }
}

const MAX_SEGMENTS = 16

function* segmentsOf(output: Buffer): Generator<Segment> {
  for (let at = 0, seen = 0; at < output.length; seen++) {
    const header = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15})\n/.exec(
      output.toString('latin1', at, at + 64),
    )
    if (!header || seen === MAX_SEGMENTS) throw new Error("The job's log came back garbled.")
    const [offset = 0, size = 0, skipped = 0, count = 0] = header.slice(1).map(Number)
    at += header[0].length + count
    yield { offset, size, skipped, bytes: output.subarray(at - count, at) }
  }
}
