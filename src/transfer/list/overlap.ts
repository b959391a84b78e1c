// Two names can lead to one folder: two logins to one machine, a shared disk, a bind mount.
import { posix } from 'node:path'
import { toText } from '../../bytes.ts'
import { isWithin } from '../../world/policy.ts'
import { newStageName, type CommitStep } from '../commit/batch.ts'
import { orElse } from '../drops.ts'
import type { Pair } from '../entries.ts'
import { shownRoot, takeStep, type Tree } from '../site.ts'

/** Some disks give all their folders one number. */
const MAX_PROBES = 4

/**
 * Throws if the trees are the same, or one holds the other. Equal inode numbers raise the
 * suspicion, but clones of one image share them too. So a folder is made in `written` and looked
 * for in `other`, unless this is a dry run.
 */
export async function checkApart(other: Tree, written: Tree, dryRun: boolean): Promise<void> {
  const overlap = new Error(
    `${shownRoot(other)} and ${shownRoot(written)} are the same, or one holds the other.`,
  )
  if (other.site.id === written.site.id && areNested(other.root, written.root)) throw overlap
  if (dryRun) return
  const suspects = new Map([
    ...lookalikes(other, written),
    ...lookalikes(written, other).map(([a, b]): Pair<string> => [b, a]),
  ])
  for (const [inOther, inWritten] of [...suspects].slice(0, MAX_PROBES)) {
    const name = newStageName()
    const run = (step: CommitStep): Promise<unknown> => takeStep(written.site, inWritten, step)
    // Where nothing can be made, a copy does no harm either.
    if (!(await run({ do: 'stage', name }).catch(orElse(undefined)))) continue
    const found = await other.site
      .list(posix.join(inOther, name), { skip: [] })
      .finally(() => run({ do: 'discard', name }))
    if (found.entries.size > 0) throw overlap
  }
}

/** The folders of `outer` that would hold or be `inner`'s root, were they what their number says. */
function lookalikes(outer: Tree, inner: Tree): Pair<string>[] {
  const { inode } = inner.base.entry
  const paths = outer.base.entry.inode === inode ? [outer.base.path] : []
  for (const entry of outer.entries.values()) {
    if (entry.inode === inode) paths.push(posix.join(outer.root, toText(entry.name)))
  }
  const rest = posix.relative(inner.base.path, inner.root)
  return paths
    .filter((path) => areNested(outer.root, posix.join(path, rest)))
    .map((path) => [path, inner.base.path])
}

const areNested = (a: string, b: string): boolean => isWithin(posix, a, b) || isWithin(posix, b, a)
