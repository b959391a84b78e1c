import type { Bytes } from '../../bytes.ts'
import { orElse } from '../drops.ts'
import { foldersAbove, isFile, isFolder, sameContent } from '../entries.ts'
import type { Pair, Problem, TreeEntry } from '../entries.ts'
import { labelOf } from '../report.ts'
import type { Tree } from '../site.ts'
import { noChanges, type TreeChanges } from './changes.ts'
import { identicalFiles, mayHideChange } from './compare.ts'

/** What makes `to` a copy of `from`, and what stands in the way of that. */
export async function planCopy(
  from: Tree,
  to: Tree,
  mayDelete: boolean,
  signal: AbortSignal | undefined,
): Promise<{ changes: TreeChanges; obstacles: Problem[] }> {
  const differing = await hiddenChanges(from, to, signal)
  const changes = noChanges()
  const obstacles: Problem[] = []
  // As with scp, a file that is named by itself takes the mode of the one that it replaces.
  const carriesModes = from.site.keepsModes && from.loneName === undefined
  const holdsLeftOut = new Set(to.leftOut.flatMap(({ name }) => foldersAbove(name)))
  const blocked = new Set<Bytes>()
  for (const entry of from.entries.values()) {
    const { name } = entry
    if (entry.type === 'special') continue
    if (blocked.size > 0 && foldersAbove(name).some((folder) => blocked.has(folder))) continue
    const old = to.entries.get(name)
    if (old === undefined) {
      changes.send.push(entry)
    } else if (sameContent(entry, old) && !differing.has(name)) {
      // The folder that was named as the destination keeps its own mode.
      const hasMode = carriesModes && to.site.keepsModes && entry.type !== 'link' && name !== ''
      if (hasMode && entry.mode !== old.mode) changes.chmod.push(entry)
    } else if (!isFolder(entry) && !isFolder(old)) {
      changes.send.push(!carriesModes && isFile(old) ? { ...entry, mode: old.mode } : entry)
    } else if (mayDelete && !holdsLeftOut.has(name)) {
      changes.remove.push(old)
      changes.send.push(entry)
    } else {
      blocked.add(name)
      const why = mayDelete ? 'holds excluded names' : 'only deleting replaces'
      const reason = `the destination has a ${old.type} there, which ${why}`
      obstacles.push({ path: labelOf(entry), reason })
    }
  }
  for (const entry of mayDelete ? to.entries.values() : []) {
    if (!from.entries.has(entry.name) && !holdsLeftOut.has(entry.name)) changes.remove.push(entry)
  }
  return { changes, obstacles }
}

/** The source's files that match their copies in size and time, and differ all the same. */
async function hiddenChanges(
  from: Tree,
  to: Tree,
  signal: AbortSignal | undefined,
): Promise<Set<Bytes>> {
  const pairs: Pair<TreeEntry>[] = []
  for (const file of from.entries.values()) {
    const twin = to.entries.get(file.name)
    if (!isFile(file) || !twin || !sameContent(file, twin)) continue
    // Two lone files may be strangers that one checkout gave the same time.
    if (from.loneName || mayHideChange([file, twin], [from, to])) pairs.push([file, twin])
  }
  // What cannot be compared is sent, which then reports what is wrong with it.
  const identical = await identicalFiles([from, to], pairs, signal).catch(orElse(new Set(), signal))
  return new Set(pairs.map(([{ name }]) => name).filter((name) => !identical.has(name)))
}
