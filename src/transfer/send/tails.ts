// A file that has only grown, such as a log, travels as its new end alone.
import { createHash } from 'node:crypto'
import type { Bytes } from '../../bytes.ts'
import { ByteReader } from '../byte-reader.ts'
import { isFile, type TreeEntry } from '../entries.ts'
import { digestsOf } from '../plan/compare.ts'
import { onDisk, UnreadableFiles, type Parcel, type Slice, type Tree } from '../site.ts'

/** Less than this crosses a narrow link in the time that asking about it takes. */
const MIN_SPARED_BYTES = 64 * 1024
const MIN_SPARED_SHARE = 0.1

/** What the source's file has after all of its copy's bytes. */
export interface Tail extends Slice {
  digest: string
}

/** By name, the tails of the files that begin with all that their copies hold. */
export async function findTails(
  from: Tree,
  to: Tree,
  send: TreeEntry[],
): Promise<Map<Bytes, Tail>> {
  const grown = send.flatMap((file) => {
    const old = to.entries.get(file.name)
    if (!old || !isFile(old) || !isFile(file) || old.size >= file.size) return []
    if (old.size < Math.max(MIN_SPARED_BYTES, file.size * MIN_SPARED_SHARE)) return []
    return { old, tail: { name: file.name, start: old.size, size: file.size - old.size } }
  })
  const olds = grown.map(({ old }) => old)
  const heads = olds.map(({ name, size }) => ({ name, start: 0, size }))
  // What cannot be compared is sent whole.
  const [here, there] = await Promise.all([
    digestsOf(from, [...heads, ...grown.map(({ tail }) => tail)]),
    digestsOf(to, olds),
  ]).catch(() => [[], []])
  const tails = new Map<Bytes, Tail>()
  for (const [index, digest] of there.entries()) {
    const { tail } = grown[index]!
    if (digest === here[index])
      tails.set(tail.name, { ...tail, digest: here[grown.length + index]! })
  }
  return tails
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
    for await (const chunk of bytes.atMost(size)) {
      hash.update(chunk)
      yield chunk
    }
    if (hash.digest('hex') !== digest) throw new UnreadableFiles(new Map([[name, 'changed']]))
  }
  try {
    for (const { entry, tail } of files) {
      yield { entry: { ...entry, size: tail.size }, content: checked(tail) }
    }
  } finally {
    await bytes.close()
  }
}
