import { parseGlobArguments, type RuleSet } from '../glob/rules.ts'
import { STAGE_PREFIX } from './entries.ts'

const MAX_PATTERNS = 1000
const PLAIN_NAME = /^[^#/?[\]{}\\]+\/?$/

/** Names that a copy neither sends nor deletes, written as in a .gitignore. */
export class Excludes {
  /** The rules that mean the same to every `find -name`, so that a remote can skip them itself. */
  readonly plainNames: { glob: string; foldersOnly: boolean }[]
  readonly #rules: RuleSet | undefined

  constructor(patterns: readonly string[] = []) {
    if (patterns.length > MAX_PATTERNS) throw new Error(`At most ${MAX_PATTERNS} excludes fit.`)
    const globs = patterns.map((pattern) => pattern.trim().replace(/^\.\//, '/'))
    this.#rules = globs.length > 0 ? parseGlobArguments(globs) : undefined
    const mayReadmit = globs.some((glob) => glob.startsWith('!'))
    this.plainNames = [`${STAGE_PREFIX}*`, ...(mayReadmit ? [] : globs)]
      .filter((glob) => PLAIN_NAME.test(glob))
      .map((glob) => ({ glob: glob.replace(/\/$/, ''), foldersOnly: glob.endsWith('/') }))
  }

  has(name: string, isFolder: boolean): boolean {
    if (name.startsWith(STAGE_PREFIX, name.lastIndexOf('/') + 1)) return true
    // As ripgrep arguments, the patterns "admit" what they match.
    return this.#rules?.admits({ path: name, isFolder }) ?? false
  }
}
