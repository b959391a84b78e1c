// Trees of small files on an unlimited link, beside rsync.
import { benchCopies } from './support/copies.ts'
import { treeRows } from './support/copy-trees.ts'

export function bench(): Promise<void> {
  return benchCopies('Trees on an unlimited link', async (rig) => [
    ...(await treeRows(rig, 300, 3)).slice(0, 2),
    ...(await treeRows(rig, 10_000, 3)),
  ])
}
