// Size and time tell nearly every change. This is what is done where they cannot.
import { setTimeout } from 'node:timers/promises'
import type { Bytes } from '../../bytes.ts'
import type { Pair, TreeEntry } from '../entries.ts'
import { onDisk, type Slice, type Tree } from '../site.ts'

/** npm, Nix and zip give all files one time in 1970, 1980 or 1985. */
const PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0)
/** How far the hub's idea of a site's clock may be out. */
const CLOCK_ERROR_MS = 2000

/** Whether a file's time was set by hand in a way that could hide its difference from its copy. */
export function mayHideChange([file, copy]: Pair<TreeEntry>, [from, to]: Pair<Tree>): boolean {
  if (file.mtimeMs < PLACEHOLDER_TIMES_END_MS) return true
  if (file.ctimeMs - file.mtimeMs < 1000) return false
  return file.ctimeMs + skewMs(from, to) > copy.ctimeMs - CLOCK_ERROR_MS
}

/** How far the second's clock is surely ahead of the first's, or behind it; 0 if they may agree. */
export function skewMs({ clockAheadMs: a }: Tree, { clockAheadMs: b }: Tree): number {
  return Math.max(b.least - a.most, 0) + Math.min(b.most - a.least, 0)
}

/** The names of the pairs of files that hold the same bytes. */
export async function identicalFiles(
  trees: Pair<Tree>,
  pairs: Pair<TreeEntry>[],
  signal: AbortSignal | undefined,
): Promise<Set<Bytes>> {
  const digestsOn = async (index: 0 | 1): Promise<string[]> => {
    const files = pairs.map((pair) => pair[index])
    await outwaitFreshFiles(trees[index], trees[1 - index]!, files, signal)
    return digestsOf(trees[index], files)
  }
  const [ofA, ofB] = await Promise.all([digestsOn(0), digestsOn(1)])
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name }]) => name))
}

export async function digestsOf(tree: Tree, files: (TreeEntry | Slice)[]): Promise<string[]> {
  const named = files.map((file) => onDisk(tree, file))
  return files.length === 0 ? [] : tree.site.digest(tree.root, named)
}

/**
 * Where either side keeps whole seconds, a file edited again within its second would look unchanged
 * for ever. Reading it only once that second is over rules this out.
 */
export async function outwaitFreshFiles(
  tree: Tree,
  other: Tree,
  entries: TreeEntry[],
  signal: AbortSignal | undefined,
): Promise<void> {
  if (!tree.wholeSeconds && !other.wholeSeconds) return
  const nowMs = Date.now() + tree.clockAheadMs.least
  const newestMs = entries
    .filter(({ type, mtimeMs }) => type === 'file' && mtimeMs < nowMs + CLOCK_ERROR_MS)
    .reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0)
  // A kernel stamps files by a clock that lags by some milliseconds.
  const waitMs = Math.floor(newestMs / 1000) * 1000 + 1020 - nowMs
  if (waitMs > 0) await setTimeout(waitMs, undefined, { signal })
}
