// Size and time tell nearly every change. This is what is done where they cannot.
import { setTimeout } from 'node:timers/promises'
import type { Entry } from './entries.ts'
import type { Side, Tree } from './site.ts'

export type Pair<T> = [T, T]

/** npm, Nix and zip give all files one time in 1970, 1980 or 1985. */
const PLACEHOLDER_TIMES_END_MS = Date.UTC(1990, 0)
/** How far the hub's idea of a site's clock may be out. */
const CLOCK_ERROR_MS = 2000

/** Whether a file's time was set by hand in a way that could hide its difference from its copy. */
export function mayHideChange([file, copy]: Pair<Entry>, [from, to]: Pair<Tree>): boolean {
  if (file.mtimeMs < PLACEHOLDER_TIMES_END_MS) return true
  if (file.ctimeMs - file.mtimeMs < 1000) return false
  return file.ctimeMs - from.clockAheadMs > copy.ctimeMs - to.clockAheadMs - CLOCK_ERROR_MS
}

/** The pairs of files that hold the same bytes, by the first one's name. */
export async function identicalFiles(
  sides: Pair<Side>,
  pairs: Pair<Entry>[],
  signal: AbortSignal | undefined,
): Promise<Set<string>> {
  if (pairs.length === 0) return new Set()
  const digestsOn = async (index: 0 | 1): Promise<string[]> => {
    const { site, tree } = sides[index]
    const files = pairs.map((pair) => pair[index])
    await outwaitFreshFiles(tree, sides[1 - index]!.tree, files, signal)
    return site.digest(tree.root, files, signal)
  }
  const [ofA, ofB] = await Promise.all([digestsOn(0), digestsOn(1)])
  return new Set(pairs.filter((_, index) => ofA[index] === ofB[index]).map(([{ name }]) => name))
}

/**
 * Where either side keeps whole seconds, a file edited again within its second would look unchanged
 * for ever. Reading it only once that second is over rules this out.
 */
export async function outwaitFreshFiles(
  tree: Tree,
  other: Tree,
  entries: Entry[],
  signal: AbortSignal | undefined,
): Promise<void> {
  if (!tree.wholeSeconds && !other.wholeSeconds) return
  const nowMs = Date.now() + tree.clockAheadMs
  const newestMs = entries
    .filter(({ type, mtimeMs }) => type === 'file' && mtimeMs < nowMs + CLOCK_ERROR_MS)
    .reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0)
  // A kernel stamps files by a clock that lags by some milliseconds.
  const waitMs = Math.floor(newestMs / 1000) * 1000 + 1020 - nowMs
  if (waitMs > 0) await setTimeout(waitMs, undefined, { signal })
}
