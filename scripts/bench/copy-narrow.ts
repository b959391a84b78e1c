// A tree of small files at 5 Mbit/s, beside rsync.
import { benchCopies, NARROW_BITS_PER_SECOND } from './support/copies.ts'
import { treeRows } from './support/copy-trees.ts'

export function bench(): Promise<void> {
  return benchCopies('A tree at 5 Mbit/s', (rig) => {
    rig.remote.proxy.bitsPerSecond = NARROW_BITS_PER_SECOND
    return treeRows(rig, 2000, 3)
  })
}
