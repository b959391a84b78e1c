import { toText, type Bytes } from '../../bytes.ts'
import { totalSize, type TreeEntry } from '../entries.ts'
import { UnreadableFiles, type Parcel } from '../site.ts'
import { archiveBytes, parcelsOf } from './archive.ts'
import type { CopyScript, ScriptEnding } from './script.ts'
import { block, commandsOf, quoteName } from './shell-line.ts'
import { BrokenArchive } from './tar-reader.ts'
import { MAX_LANE_DOWNLOAD_BYTES, type Download, type Wire } from './wire.ts'

/** Together they fill the lane's window, and keep as many of the machine's cores busy. */
const PARTS_AT_ONCE = 3
const FIRST_PART_BYTES = 2 * 1024 * 1024
const MAX_SMALL_FILE_BYTES = 256 * 1024

/** Files from a machine: small ones in lane-sized archives, which need no channel to open. */
export async function* download(
  wire: Wire,
  script: CopyScript,
  root: string,
  files: TreeEntry[],
  isPacked: boolean,
): AsyncGenerator<Parcel> {
  const parts = partsOf(files)
  const started: Promise<Download>[] = []
  const start = (part: TreeEntry[]): void => {
    const names = commandsOf(part.map(({ name }) => ({ command: 'names', args: quoteName(name) })))
    const load = { bytes: weightOf(part), isPacked: isPacked && part === parts.at(-1) }
    const source = wire.download(root, `${block(names)} | archive`, load)
    // It is awaited in its turn.
    source.catch(() => {})
    started.push(source)
  }
  const unreadable = new Map<Bytes, string>()
  parts.slice(0, PARTS_AT_ONCE).forEach(start)
  try {
    for (const [index, part] of parts.entries()) {
      const source = await started[0]!
      if (parts[index + PARTS_AT_ONCE]) start(parts[index + PARTS_AT_ONCE]!)
      const explain = (error: unknown): Promise<never> => explainBreak(source, script, error)
      const awaited = new Map(part.map((file) => [file.name, file]))
      try {
        for await (const parcel of parcelsOf(source.bytes, awaited)) {
          if ('sameAs' in parcel || Buffer.isBuffer(parcel.content)) yield parcel
          else yield { ...parcel, content: explained(parcel.content, explain) }
        }
      } catch (error) {
        await explain(error)
      }
      const ending = await source.ended
      const reasons = blame(part, awaited, ending)
      if (reasons === undefined) throw script.errorOf(ending)
      for (const [name, reason] of reasons) unreadable.set(name, reason)
      source.stop()
      void started.shift()
    }
  } finally {
    for (const source of started) source.then(({ stop }) => stop()).catch(() => {})
  }
  if (unreadable.size > 0) throw new UnreadableFiles(unreadable)
}

/** Each part costs the machine a command, so they grow; but a small first one is soon here. */
function partsOf(files: TreeEntry[]): TreeEntry[][] {
  const isMixed = weightOf(files) > MAX_LANE_DOWNLOAD_BYTES
  const isLarge = ({ size }: TreeEntry): boolean => isMixed && size > MAX_SMALL_FILE_BYTES
  const parts: TreeEntry[][] = []
  let room = 0
  for (const file of files.filter((file) => !isLarge(file))) {
    const bytes = weightOf([file])
    if (bytes > room) {
      room = Math.min(FIRST_PART_BYTES * 2 ** parts.length, MAX_LANE_DOWNLOAD_BYTES)
      parts.push([])
    }
    parts.at(-1)!.push(file)
    room -= bytes
  }
  const large = files.filter(isLarge)
  return large.length > 0 ? [...parts, large] : parts
}

const weightOf = (files: TreeEntry[]): number => archiveBytes(totalSize(files), files.length)

/**
 * The files that tar left out or complained of, as it does of one that shrank and was padded.
 * Undefined if it went wrong and no file is to blame. Either way nothing of the archive is used,
 * so a wrong guess here lands no bad file.
 */
function blame(
  files: TreeEntry[],
  missing: Map<Bytes, TreeEntry>,
  { failed, errors }: ScriptEnding,
): Map<Bytes, string> | undefined {
  const complaints = errors.filter((line) => /^\S*tar: /.test(line))
  if (failed || (complaints.length === 0 && missing.size > 0)) return undefined
  const reasons = new Map([...missing.keys()].map((name) => [name, 'could not be read']))
  const asked = new Set(complaints.length > 0 ? files.map(({ name }) => name) : [])
  for (const line of complaints) {
    // A name may hold ": " too, so the longest that fits is meant.
    const pieces = line.slice(line.indexOf('./') + 2).split(': ', 100)
    const nameOf = (count: number): Bytes => pieces.slice(0, count).join(': ')
    const count = pieces.findLastIndex((_, count) => asked.has(nameOf(count)))
    if (count > 0) reasons.set(nameOf(count), toText(pieces.slice(count).join(': ')))
  }
  return complaints.length > 0 && reasons.size === 0 ? undefined : reasons
}

/** A stream that breaks says little; how its program ended says why. */
export async function explainBreak(
  source: Download,
  script: CopyScript,
  error: unknown,
): Promise<never> {
  source.stop()
  const ending = await source.ended
  if (ending.errors.length > 0) throw script.errorOf(ending)
  if (!(error instanceof BrokenArchive)) throw error
  throw new Error(`${script.machine} sent a bad archive: ${error.message}.`, { cause: error })
}

async function* explained(
  chunks: AsyncIterable<Buffer>,
  explain: (error: unknown) => Promise<never>,
): AsyncGenerator<Buffer> {
  try {
    yield* chunks
  } catch (error) {
    await explain(error)
  }
}
