import { toText } from '../../bytes.ts'
import { type Entry } from '../entries.ts'
import type { Batch, Parcel } from '../site.ts'
import { BrokenArchive } from './byte-reader.ts'
import type { Ending } from './script.ts'
import { stagedName } from './steps.ts'
import { readArchive } from './tar-reader.ts'
import { END_OF_ARCHIVE, headerOf, paddingAfter, type Member } from './tar-writer.ts'

const CHUNK_BYTES = 256 * 1024

/** A batch as an archive for copy.sh's `unpack`. */
export async function* archiveOf(
  batch: Batch,
  parcels: AsyncIterable<Parcel>,
  fractionalTimes: boolean,
): AsyncGenerator<Buffer> {
  let held: Buffer[] = []
  let heldBytes = 0
  const hold = (...parts: Buffer[]): void => {
    held.push(...parts)
    for (const part of parts) heldBytes += part.length
  }
  const flush = (): Buffer => {
    const chunk = Buffer.concat(held, heldBytes)
    held = []
    heldBytes = 0
    return chunk
  }
  const begin = (entry: Entry, kind: Member['kind'], link?: string): void => {
    const name = stagedName(entry.name)
    const size = kind === '0' ? entry.size : 0
    const member = { name, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link }
    hold(...headerOf(member, fractionalTimes))
  }

  const folders = batch.staged.filter(({ type }) => type === 'folder')
  for (const folder of folders) begin(folder, '5')
  for await (const parcel of parcels) {
    if ('sameAs' in parcel) {
      begin(parcel.entry, '1', stagedName(parcel.sameAs))
      continue
    }
    begin(parcel.entry, '0')
    if (Buffer.isBuffer(parcel.content)) hold(parcel.content)
    else {
      yield flush()
      yield* parcel.content
    }
    hold(paddingAfter(parcel.entry.size))
    if (heldBytes >= CHUNK_BYTES) yield flush()
  }
  // Links follow files, so that no file is written through one.
  for (const link of batch.staged) if (link.type === 'link') begin(link, '2', link.target)
  // Folders come again, as filling them has changed their times.
  for (const folder of folders) begin(folder, '5')
  const whole: Member = { name: 'whole', kind: '0', mode: 0o600, size: 0, mtimeMs: 1e12 }
  hold(...headerOf(whole, false), END_OF_ARCHIVE)
  yield flush()
}

/** An entry's name, from a member's. */
export const nameOf = (path: string): string => path.replace(/^\.\//, '')

/** Whether tar complained of files, some of which it may have left out or padded. */
export const namesFiles = ({ errors }: Ending): boolean =>
  errors.some((line) => line.includes('./'))

/** The input of copy.sh's `pack` and `digest`. */
export function namesOf(files: Entry[]): Buffer {
  return Buffer.from(files.map(({ name }) => `./${name}\0`).join(''), 'latin1')
}

/**
 * The files in an archive from copy.sh's `pack`. A member's name serves only to find its entry in
 * `awaited`, from which it is then removed; any other member ends the copy.
 */
export async function* parcelsOf(
  archive: AsyncIterable<Buffer>,
  awaited: Map<string, Entry>,
): AsyncGenerator<Parcel> {
  const arrived = new Set<string>()
  for await (const { name, kind, size, link, content } of readArchive(archive)) {
    const entry = awaited.get(nameOf(name))
    if (entry !== undefined && kind === '0') {
      arrived.add(entry.name)
      yield { entry: size === entry.size ? entry : { ...entry, size }, content }
    } else if (entry !== undefined && kind === '1' && arrived.has(nameOf(link))) {
      yield { entry, sameAs: nameOf(link) }
    } else {
      throw new BrokenArchive(`${JSON.stringify(toText(name))} is not a file that was asked for`)
    }
    awaited.delete(entry.name)
  }
}
