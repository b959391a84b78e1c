import { isUtf8 } from 'node:buffer'
import { Automaton } from './automaton.ts'
import { parseGlob } from './glob.ts'
import type { Glob } from './glob.ts'
import type { Work } from '../pace.ts'
import { END, repeat, sequence, START } from './pattern.ts'
import type { Pattern } from './pattern.ts'
import type { Bytes } from '../bytes.ts'

const FOLDER_MARK: Pattern = { kind: 'char', set: { has: (code) => code === 0 } }

export interface Rule {
  glob: Glob
  /** Whether what it matches is searched, or left out. */
  admits: boolean
  foldersOnly: boolean
}

/** One ignore file, or the `--glob` arguments. The last rule that matches decides. */
export class RuleSet {
  readonly rules: readonly Rule[]
  #automaton: Automaton | undefined

  constructor(rules: readonly Rule[]) {
    this.rules = rules
  }

  /** Undefined if no rule matches. */
  admits({ path, isFolder }: { path: Bytes; isFolder: boolean }): boolean | undefined {
    this.#automaton ??= new Automaton(
      this.rules.map(({ glob, foldersOnly }) =>
        sequence(START, glob.pattern, repeat(FOLDER_MARK, Number(foldersOnly), 1), END),
      ),
    )
    return this.rules[this.#automaton.match(isFolder ? `${path}\0` : path)]?.admits
  }
}

/** As in ripgrep, a bad line is passed over, and the first that is not UTF-8 ends the file. */
export function* parseIgnoreFile(content: Bytes): Work<RuleSet> {
  const rules: Rule[] = []
  for (const line of content.replace(/^(\xef\xbb\xbf)+/, '').split(/\r?\n/)) {
    const bytes = Buffer.from(line, 'latin1')
    if (!isUtf8(bytes)) break
    yield
    try {
      rules.push(...parseRule(bytes.toString(), true))
    } catch (error) {
      if (error instanceof RangeError)
        throw new Error(`cannot follow an ignore rule: ${error.message}`)
    }
  }
  return new RuleSet(rules)
}

/** `--glob` has the syntax of an ignore file and the opposite sense. */
export function parseGlobArguments(globs: readonly string[]): RuleSet {
  const rules = globs.flatMap((glob) => {
    try {
      return parseRule(glob, false)
    } catch (error) {
      // dsh knows a bad glob by the first three words.
      throw new Error(`error parsing glob '${glob}': ${(error as Error).message}`)
    }
  })
  return new RuleSet(rules.map((rule) => ({ ...rule, admits: !rule.admits })))
}

function parseRule(line: string, lenient: boolean): Rule[] {
  let glob = line.endsWith('\\ ') ? line : line.trimEnd()
  if (glob === '' || glob.startsWith('#')) return []
  const admits = glob.startsWith('!')
  if (admits) glob = glob.slice(1)
  const anchored = glob.startsWith('/')
  if (anchored) glob = glob.slice(1)
  const foldersOnly = glob.endsWith('/')
  if (foldersOnly) glob = glob.replace(/\\?\/$/, '')
  if (!anchored && !glob.includes('/') && glob !== '**') glob = `**/${glob}`
  if (glob.endsWith('/**')) glob += '/*'
  return [{ glob: parseGlob(glob, lenient), admits, foldersOnly }]
}
