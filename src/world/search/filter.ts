import { posix } from 'node:path'
import type { Query } from './query.ts'
import type { RuleSet } from '../../glob/rules.ts'
import { asPrefix } from './scan.ts'
import type { Bytes } from '../../bytes.ts'
import type { Entry } from './scan.ts'

const MAX_CACHED_FOLDERS = 100_000

/** Strongest first. A stronger kind wins even from further up. */
const RULE_FILE_NAMES = ['.rgignore', '.ignore', '.gitignore', '.git']

export interface Place {
  realCwd: Bytes
  realRoot: Bytes
}

/** A rule set, and how a path from the root becomes a path from the set's own folder. */
export interface Source {
  set: RuleSet
  /** What to put in front, for a set above the root: '' or ends with a slash. */
  above: Bytes
  /** What to take off, for a set below the root: '' or ends with a slash. */
  below: Bytes
}

interface Folder {
  admitted: boolean
  /** Strongest first. */
  sources: Source[]
  /** The sets of each kind in `RULE_FILE_NAMES`, nearest first. */
  kinds: Source[][]
  inRepository: boolean
}

/** Decides, as ripgrep's walk would, whether a path under the root is searched. */
export class Filter {
  readonly globs: Source
  readonly #query: Query
  readonly #ruleSets: ReadonlyMap<Bytes, RuleSet>
  readonly #root: Bytes
  readonly #top: Folder
  readonly #folders = new Map<Bytes, Folder>()

  constructor(query: Query, place: Place, ruleSets: ReadonlyMap<Bytes, RuleSet>) {
    this.#query = query
    this.#ruleSets = ruleSets
    this.#root = asPrefix(place.realRoot)
    // Globs and the global ignore file see a path as it is printed, less `./` or the cwd.
    let above = query.globPrefix
    if (above.startsWith(place.realCwd))
      above = above.slice(place.realCwd.length).replace(/^\//, '')
    this.globs = { set: query.globs, above, below: '' }

    let folder: Folder = { admitted: true, sources: [], kinds: [], inRepository: false }
    for (const { index } of this.#root.matchAll(/\//g))
      folder = this.#enter(folder, this.#root.slice(0, index + 1))
    this.#top = folder
  }

  admits(entry: Entry): boolean {
    if (entry.path === '') return true
    const parent = this.folder(posix.dirname(entry.path))
    if (!parent.admitted) return false
    const chosen = verdict(this.globs, entry)
    if (chosen !== undefined) return chosen
    if (!entry.isFolder && this.#query.globs.rules.some((rule) => rule.admits)) return false
    for (const source of parent.sources) {
      const admitted = verdict(source, entry)
      if (admitted !== undefined) return admitted
    }
    return this.#query.hidden || !posix.basename(entry.path).startsWith('.')
  }

  /** The rules in force in a folder; the root is '.'. */
  folder(path: Bytes): Folder {
    let folder = path === '.' ? this.#top : this.#folders.get(path)
    if (!folder) {
      const parent = this.folder(posix.dirname(path))
      folder = this.admits({ path, isFolder: true })
        ? this.#enter(parent, `${this.#root}${path}/`)
        : { ...parent, admitted: false }
      if (this.#folders.size > MAX_CACHED_FOLDERS) this.#folders.clear()
      this.#folders.set(path, folder)
    }
    return folder
  }

  #enter(parent: Folder, real: Bytes): Folder {
    const sets = RULE_FILE_NAMES.map((name) => this.#ruleSets.get(real + name))
    if (!this.#query.ignoreFiles || !sets.some(Boolean)) return parent
    const above = this.#root.slice(real.length)
    const below = real.slice(this.#root.length)
    const startsRepository = this.#ruleSets.has(`${real}.git`)
    const inRepository = parent.inRepository || startsRepository
    const kinds = sets.map((set, kind) => {
      const isGits = RULE_FILE_NAMES[kind]!.startsWith('.git')
      const inherited = isGits && startsRepository ? [] : (parent.kinds[kind] ?? [])
      return set && (inRepository || !isGits) ? [{ set, above, below }, ...inherited] : inherited
    })
    const global = inRepository && this.#ruleSets.get('')
    const sources = [...kinds.flat(), ...(global ? [{ ...this.globs, set: global }] : [])]
    return { admitted: true, sources, kinds, inRepository }
  }
}

function verdict({ set, above, below }: Source, { path, isFolder }: Entry): boolean | undefined {
  if (set.rules.length === 0) return undefined
  return set.admits({ path: above + path.slice(below.length), isFolder })
}
