import { toText, type Bytes } from '../../bytes.ts'
import { SshError } from '../../ssh/errors.ts'
import { totalSize, type TreeEntry } from '../entries.ts'
import { UnreadableFiles, type Parcel } from '../site.ts'
import { archiveBytes, parcelsOf } from './archive.ts'
import type { CopyScript, ScriptEnding } from './script.ts'
import { block, commandsOf, quoteName } from './shell-line.ts'
import { BrokenArchive } from './tar-reader.ts'
import type { Download, Wire } from './wire.ts'

/** Files from a machine, as one archive. */
export async function* download(
  wire: Wire,
  script: CopyScript,
  root: string,
  files: TreeEntry[],
  isPacked: boolean,
): AsyncGenerator<Parcel> {
  if (files.length === 0) return
  const names = commandsOf(files.map(({ name }) => ({ command: 'names', args: quoteName(name) })))
  const command = `${block(names)} | archive`
  const load = { bytes: archiveBytes(totalSize(files), files.length), isPacked }
  try {
    yield* unpacked(await wire.download(root, command, load), script, files)
  } catch (error) {
    // The machine allows one session, and a second login would need a password.
    if (!(error instanceof SshError && error.code === 'no-channel')) throw error
    const source = await wire.downloadOnLane(root, command, load)
    if (source === undefined) throw error
    yield* unpacked(source, script, files)
  }
}

async function* unpacked(
  source: Download,
  script: CopyScript,
  files: TreeEntry[],
): AsyncGenerator<Parcel> {
  const explain = (error: unknown): Promise<never> => explainBreak(source, script, error)
  const awaited = new Map(files.map((file) => [file.name, file]))
  try {
    for await (const parcel of parcelsOf(source.bytes, awaited)) {
      if ('sameAs' in parcel || Buffer.isBuffer(parcel.content)) yield parcel
      else yield { ...parcel, content: explained(parcel.content, explain) }
    }
    await source.ended
  } catch (error) {
    await explain(error)
  } finally {
    source.stop()
  }
  const ending = await source.ended
  const reasons = blame(files, awaited, ending)
  if (reasons === undefined) throw script.errorOf(ending)
  if (reasons.size > 0) throw new UnreadableFiles(reasons)
}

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
