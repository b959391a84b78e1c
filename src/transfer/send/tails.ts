// A file travels as its end alone if it has only grown, as a log does, or if its copy was cut.
import { createHash } from 'node:crypto'
import type { Bytes } from '../../bytes.ts'
import { ByteReader } from '../byte-reader.ts'
import { findParts } from '../commit/parts.ts'
import type { Held } from '../commit/rules.ts'
import { orElse } from '../drops.ts'
import { isFile, type TreeEntry } from '../entries.ts'
import { digestsOf } from '../plan/compare.ts'
import { onDisk, UnreadableFiles, type Parcel, type Slice, type Tree } from '../site.ts'

/** Less than this crosses a narrow link in the time that asking about it takes. */
const MIN_SPARED_BYTES = 64 * 1024
/** Most files that get longer have changed elsewhere too, and comparing reads all of them. */
const MIN_GROWN_FROM_SHARE = 0.1

/** What the source's file has after the bytes that the destination holds. */
export interface Tail extends Slice {
  digest: string
  followsPart: boolean
}

export interface HeldBytes extends Held {
  tails: Map<Bytes, Tail>
}

/** A source's file, and a file at the destination that may hold its first bytes. */
type Beginning = [file: TreeEntry, head: TreeEntry]

export async function findHeld(
  from: Tree,
  to: Tree,
  files: TreeEntry[],
  signal: AbortSignal | undefined,
): Promise<HeldBytes> {
  const tails = new Map<Bytes, Tail>()
  const compare = async (beginnings: Beginning[]): Promise<void> => {
    // What cannot be compared is sent whole.
    const found = await tailsOf(from, to, beginnings).catch(orElse([], signal))
    for (const tail of found) tails.set(tail.name, tail)
  }
  await compare(
    files.flatMap((file): Beginning[] => {
      const old = to.entries.get(file.name)
      return old && isFile(old) && old.size >= file.size * MIN_GROWN_FROM_SHARE ? [[file, old]] : []
    }),
  )
  const others = files.filter(({ name }) => !tails.has(name))
  const parts = await findParts(to, others).catch(orElse(new Map<Bytes, TreeEntry>(), signal))
  const begun = others.filter(({ name }) => parts.has(name))
  await compare(begun.map((file) => [file, parts.get(file.name)!]))
  return { tails, parts }
}

/** Of those files that do begin with all of their head. */
async function tailsOf(from: Tree, to: Tree, beginnings: Beginning[]): Promise<Tail[]> {
  const shorter = beginnings.filter(
    ([file, { size }]) => size >= MIN_SPARED_BYTES && size < file.size,
  )
  if (shorter.length === 0) return []
  const starts = shorter.map(([{ name }, { size }]) => ({ name, start: 0, size }))
  const ends = shorter.map(([{ name, size }, head]) => ({
    name,
    start: head.size,
    size: size - head.size,
  }))
  const [here, there] = await Promise.all([
    // Ends first. They are checked again when they are read, so a file replaced between is noticed.
    digestsOf(from, [...ends, ...starts]),
    to.site.digest(
      to.root,
      shorter.map(([, head]) => head),
    ),
  ])
  return shorter.flatMap(([file, head], index) =>
    there[index] === here[ends.length + index]
      ? { ...ends[index]!, digest: here[index]!, followsPart: head.name !== file.name }
      : [],
  )
}

/** Each tail as if it were the whole file. One that is no longer what was compared is unreadable. */
export async function* readTails(
  from: Tree,
  files: { entry: TreeEntry; tail: Tail }[],
  isPacked: boolean,
): AsyncGenerator<Parcel> {
  if (files.length === 0) return
  const slices = files.map(({ tail }) => onDisk(from, tail))
  const bytes = new ByteReader(from.site.readSlices(from.root, slices, isPacked))
  async function* checked({ name, size, digest }: Tail): AsyncGenerator<Buffer> {
    const hash = createHash('sha256')
    // The last chunk waits for the check, so that a file which has its size has its bytes.
    let last: Buffer | undefined
    for await (const chunk of bytes.atMost(size)) {
      if (last) yield last
      hash.update((last = chunk))
    }
    if (hash.digest('hex') !== digest) throw new UnreadableFiles(new Map([[name, 'changed']]))
    yield last!
  }
  try {
    for (const { entry, tail } of files) {
      yield { entry: { ...entry, size: tail.size }, content: checked(tail) }
    }
  } finally {
    await bytes.close()
  }
}
