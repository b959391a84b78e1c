// What had arrived of a large file when its copy was cut waits beside its place, as its "part".
import { posix } from 'node:path'
import { toText, type Bytes } from '../../bytes.ts'
import { childOf, isFile, leafOf, parentOf, STAGE_PREFIX, type TreeEntry } from '../entries.ts'
import type { Tree } from '../site.ts'

const MIN_FILE_BYTES = 2 * 1024 * 1024
const MAX_NAME_BYTES = 255

export const partNameOf = (name: Bytes): Bytes =>
  childOf(parentOf(name), `${STAGE_PREFIX}${leafOf(name)}.part`)

export const mayHavePart = ({ name, size }: TreeEntry): boolean =>
  size > MIN_FILE_BYTES && leafOf(partNameOf(name)).length <= MAX_NAME_BYTES

/** The parts that this account has left in `to`, by the names of their files. */
export async function findParts(to: Tree, files: TreeEntry[]): Promise<Map<Bytes, TreeEntry>> {
  const large = files.filter(mayHavePart)
  const parts = new Map<Bytes, TreeEntry>()
  if (large.length === 0) return parts
  const found = to.loneName === undefined ? to.leftOut : await loneParts(to, to.loneName)
  const byName = new Map(found.map((entry) => [entry.name, entry]))
  for (const { name } of large) {
    const part = byName.get(partNameOf(name))
    if (part === undefined || !('size' in part) || !isFile(part)) continue
    if (to.user === undefined || part.uid === to.user.uid) parts.set(name, part)
  }
  return parts
}

/** The folder of a lone file has not been listed. */
async function loneParts({ site, root }: Tree, loneName: Bytes): Promise<Tree['leftOut']> {
  const name = partNameOf(loneName)
  const path = posix.join(root, toText(name))
  const found = await site.list(path, { skip: [] })
  const entry = found.entries.get('')
  // Under another real path, it is a link.
  return entry && found.root === path ? [{ ...entry, name }] : []
}
