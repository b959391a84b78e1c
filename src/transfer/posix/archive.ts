import { toText, type Bytes } from '../../bytes.ts'
import type { Batch } from '../commit/batch.ts'
import type { TreeEntry } from '../entries.ts'
import type { Parcel } from '../site.ts'
import { endMarkOf } from './steps.ts'
import { BrokenArchive, readArchive } from './tar-reader.ts'
import { BLOCK, END_OF_ARCHIVE, headerOf, paddingAfter, type TarMember } from './tar-writer.ts'

const CHUNK_BYTES = 256 * 1024

/** A batch as an archive for write.sh's `extract`. */
export async function* archiveOf(
  batch: Batch,
  parcels: AsyncIterable<Parcel> | Parcel[],
  fractionalTimes: boolean,
): AsyncGenerator<Buffer> {
  const endMark = endMarkOf(batch)
  if (endMark === undefined) return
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
  const begin = (entry: TreeEntry, kind: TarMember['kind'], link?: string): void => {
    const name = `./${entry.name}`
    const size = kind === '0' ? entry.size : 0
    const member = { name, kind, mode: entry.mode, size, mtimeMs: entry.mtimeMs, link }
    hold(...headerOf(member, fractionalTimes))
  }

  const folders = batch.staged.filter(({ type }) => type === 'folder')
  for (const folder of folders) begin(folder, '5')
  for await (const parcel of parcels) {
    if ('sameAs' in parcel) {
      begin(parcel.entry, '1', `./${parcel.sameAs}`)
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
  const whole: TarMember = { name: `./${endMark}`, kind: '0', mode: 0o600, size: 0, mtimeMs: 1e12 }
  hold(...headerOf(whole, false), END_OF_ARCHIVE)
  yield flush()
}

/** About the size of an archive. */
export const archiveBytes = (bytes: number, members: number): number => bytes + BLOCK * members

const nameOf = (path: Bytes): Bytes => path.replace(/^\.\//, '')

/**
 * The files in an archive from read.sh. A member's name serves only to find its entry in
 * `awaited`, from which it is then removed; any other member ends the copy.
 */
export async function* parcelsOf(
  archive: AsyncIterable<Buffer>,
  awaited: Map<Bytes, TreeEntry>,
): AsyncGenerator<Parcel> {
  const arrived = new Set<Bytes>()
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
