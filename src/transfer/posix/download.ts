import { toText } from '../../bytes.ts'
import { totalSize, type Entry } from '../entries.ts'
import { UnreadableFiles, type Parcel } from '../site.ts'
import { namesFiles, namesOf, parcelsOf } from './archive.ts'
import { BrokenArchive } from './byte-reader.ts'
import type { CopyScript, Ending } from './script.ts'
import { MAX_LANE_DOWNLOAD_BYTES, weightOf, type Download, type Load, type Wire } from './wire.ts'

/** Together they fill the lane's window, and keep as many of the machine's cores busy. */
const PARTS_AT_ONCE = 3
const FIRST_PART_BYTES = 2 * 1024 * 1024
const MAX_SMALL_FILE_BYTES = 256 * 1024

/** Files from a machine: small ones in lane-sized archives, which need no channel to open. */
export async function* download(
  wire: Wire,
  script: CopyScript,
  root: string,
  files: Entry[],
  headStart: Promise<Map<string, Parcel>> | undefined,
  signal: AbortSignal | undefined,
): AsyncGenerator<Parcel> {
  const inHand = (await headStart) ?? new Map<string, Parcel>()
  const parts = partsOf(files.filter(({ name }) => !inHand.has(name)))
  const started: Promise<Download>[] = []
  const startNext = (part: Entry[]): void => {
    const source = wire.download(
      { action: 'pack', args: [root], signal },
      namesOf(part),
      loadOf(part),
    )
    // It is awaited in its turn.
    source.catch(() => {})
    started.push(source)
  }
  const unreadable = new Map<string, string>()
  parts.slice(0, PARTS_AT_ONCE).forEach(startNext)
  try {
    yield* inHand.values()
    for (const [index, part] of parts.entries()) {
      const source = await started[0]!
      if (parts[index + PARTS_AT_ONCE]) startNext(parts[index + PARTS_AT_ONCE]!)
      const explain = async (error: unknown): Promise<never> => {
        source.stop()
        const ending = await source.ended
        if (ending.errors.length > 0) throw script.errorOf(ending)
        if (!(error instanceof BrokenArchive)) throw error
        throw new Error(`${script.machine} sent a bad archive: ${error.message}.`, { cause: error })
      }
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
      const reasons = reasonsOf(part, awaited, ending)
      if (reasons.size > 0 ? !namesFiles(ending) : ending.failed) throw script.errorOf(ending)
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
function partsOf(files: Entry[]): Entry[][] {
  const isMixed = archiveBytes(files) > MAX_LANE_DOWNLOAD_BYTES
  const isLarge = ({ size }: Entry): boolean => isMixed && size > MAX_SMALL_FILE_BYTES
  const parts: Entry[][] = []
  let room = 0
  for (const file of files.filter((file) => !isLarge(file))) {
    const bytes = archiveBytes([file])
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

const archiveBytes = (files: Entry[]): number => weightOf(loadOf(files))
const loadOf = (files: Entry[]): Load => ({ bytes: totalSize(files), members: files.length })

/** tar names each file that it could not read, or that shrank and was padded. */
function reasonsOf(
  files: Entry[],
  missing: Map<string, Entry>,
  { errors }: Ending,
): Map<string, string> {
  const reasons = new Map([...missing.keys()].map((name) => [name, 'could not be read']))
  const asked = new Set(errors.length > 0 ? files.map(({ name }) => name) : [])
  for (const line of errors) {
    const [, name = '', reason = ''] = /^\w+: \.\/(.+?): (.+)$/.exec(line) ?? []
    if (asked.has(name)) reasons.set(name, toText(reason))
  }
  return reasons
}

/** A stream that breaks says little; how its program ended says why. */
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
