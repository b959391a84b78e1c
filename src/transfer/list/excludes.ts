import type { Bytes } from '../../bytes.ts'
import { parseGlobArguments } from '../../glob/rules.ts'
import { leafOf, STAGE_PREFIX } from '../entries.ts'
import type { Tree } from '../site.ts'

const MAX_PATTERNS = 1000

/** Whether a name is left out; undefined if these rules say nothing of it. */
export type LeavesOut = (name: Bytes, isFolder: boolean) => boolean | undefined

/** Names that a copy neither sends nor deletes. */
export interface Excludes {
  /** Patterns that probably leave folders out, so that a site can be told not to enter them. */
  likely: readonly string[]
  /** The rules themselves, which may stand in files of the trees. */
  rulesFor(trees: Tree[]): Promise<LeavesOut>
}

/** From patterns as in a .gitignore. */
export function excludesOf(patterns: readonly string[] = []): Excludes {
  if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`)
  const globs = patterns.map((pattern) => pattern.trim().replace(/^(!?)\.\//, '$1/'))
  const rules = globs.length > 0 ? parseGlobArguments(globs) : undefined
  // As ripgrep arguments, the patterns "admit" what they match.
  const leavesOut: LeavesOut = (path, isFolder) =>
    leafOf(path).startsWith(STAGE_PREFIX) || rules?.admits({ path, isFolder })
  return {
    likely: [`${STAGE_PREFIX}*`, ...globs.filter((glob) => !glob.startsWith('!'))],
    rulesFor: async () => leavesOut,
  }
}
