import { once } from 'node:events'
import { logPieces, type Following } from '../../jobs/follow.ts'
import { stateOf, type KeptJob, type LogPiece } from '../../jobs/job.ts'
import { KeptJobs, MAX_LOG_PIECE_BYTES } from '../../jobs/jobs.ts'
import type { World } from '../../world/world.ts'
import type { Report } from '../command.ts'
import { note } from '../output.ts'

/** Generous, so that the end of a log takes one request. */
const BYTES_PER_LINE = 1024

interface LogOptions extends Following {
  lines: number | undefined
  follow: boolean | undefined
}

/** Passes the log on untouched, or gives it to `report` as one value. */
export async function printLog(
  world: World,
  name: string,
  options: LogOptions,
  report: Report | false,
): Promise<void> {
  const machine = world.machine.name
  const gathered: Uint8Array[] = []
  let job!: KeptJob
  let next = options.lines === undefined ? 0 : Infinity
  for await (const piece of piecesOf(world, name, options)) {
    const { start, bytes } = piece
    if (start > next) note(`\nfarhand: ${start - next} bytes of the log were not kept.`)
    next = start + bytes.length
    job = piece.job
    if (report) gathered.push(bytes)
    else if (!process.stdout.write(bytes))
      await once(process.stdout, 'drain', { signal: options.signal })
  }
  if (job.lostOutput) note(`farhand: some output was lost while the disk of ${machine} was full.`)
  if (report) report({ machine, ...job, log: Buffer.concat(gathered).toString() }, '')
  else if (options.follow) note(`${machine}:${job.name}: ${stateOf(job)}`)
}

async function* piecesOf(
  world: World,
  name: string,
  { lines, follow = false, ...following }: LogOptions,
): AsyncGenerator<LogPiece> {
  let from = 0
  if (lines !== undefined) {
    const length = Math.min((lines + 8) * BYTES_PER_LINE, 8 * MAX_LOG_PIECE_BYTES)
    const piece = await new KeptJobs(world, following.signal).log(name, -length, length)
    const skipped = startOfLastLines(piece.bytes, lines)
    yield { ...piece, start: piece.start + skipped, bytes: piece.bytes.subarray(skipped) }
    if (!follow) return
    from = piece.start + piece.bytes.length
  }
  yield* logPieces(world, name, { ...following, from, toTheEnd: follow })
}

function startOfLastLines(bytes: Uint8Array, lines: number): number {
  let lineEnd = bytes.length - 1
  for (let seen = 0; seen < lines; seen++) {
    lineEnd = lineEnd > 0 ? bytes.lastIndexOf(0x0a, lineEnd - 1) : -1
    if (lineEnd < 0) break
  }
  return lineEnd + 1
}
