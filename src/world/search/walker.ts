import { posix } from 'node:path'
import { Filter } from './filter.ts'
import type { Place, Source } from './filter.ts'
import { outlineOf } from '../../glob/glob.ts'
import { conditionsFrom, hintsFrom } from './hints.ts'
import { paced } from '../../pace.ts'
import type { Work } from '../../pace.ts'
import type { Query } from './query.ts'
import { parseIgnoreFile } from '../../glob/rules.ts'
import type { RuleSet } from '../../glob/rules.ts'
import { toBytes } from '../../bytes.ts'
import { asPrefix } from './scan.ts'
import type { Bytes } from '../../bytes.ts'
import type { Scan, Scanner, ScanRequest, SkipHint } from './scan.ts'

const MAX_HINTED_ROUNDS = 5
const MAX_HINT_BYTES = 100_000
const MAX_REMEMBERED_PATHS = 500
const MAX_RULE_BYTES = 2 * 1024 * 1024
const MAX_RULE_LINES = 50_000
const SMALL_FILE_BYTES = 16 * 1024

export interface Walk {
  scan: Scan
  filter: Filter
}

/**
 * Gets a scan that misses nothing, usually in one round trip. What it remembers of a machine
 * only shapes the hints: each answer rests on the ignore files in its own reply.
 */
export class Walker {
  readonly #scanner: Scanner
  readonly #ruleTexts = new Map<Bytes, Bytes>()
  readonly #ruleSets = new Map<Bytes, RuleSet>()
  readonly #realPaths = new Map<Bytes, Bytes>()
  /** Real paths that hints once hid, and should not have. */
  readonly #wronglySkipped = new Map<Bytes, { isFolder: boolean }>()
  /** The last scan did not finish, perhaps lost in a folder that an unseen file ignores. */
  #lost = false

  constructor(scanner: Scanner) {
    this.#scanner = scanner
  }

  async walk(
    query: Query,
    cwd: string,
    report: ScanRequest['report'],
    signal: AbortSignal,
  ): Promise<Walk> {
    let careful = this.#lost && query.ignoreFiles
    for (let round = 0; ; round++) {
      const surveying = this.#lost && query.ignoreFiles
      const request = await paced(this.#request(query, cwd), signal)
      request.report = surveying ? 'nothing' : report
      if (careful) request.smallFileBytes = 0
      if (round >= MAX_HINTED_ROUNDS) request.hints = []

      const scan = await this.#scanner(request, signal).catch((error: unknown) => {
        this.#lost = signal.aborted && !surveying
        throw error
      })
      const { filter, missed } = await paced(this.#learn(query, cwd, scan), signal)
      if (scan.outcome === 'overflow' && (careful || !query.ignoreFiles)) return { scan, filter }
      if (scan.outcome === 'overflow') careful = this.#lost = true
      if (scan.outcome === 'complete' && surveying) this.#lost = false
      if (scan.outcome === 'complete' && !surveying && !missed) return { scan, filter }
      if (round > MAX_HINTED_ROUNDS + 2) throw new Error('the ignore files keep changing')
    }
  }

  *#request(query: Query, cwd: string): Work<ScanRequest> {
    const realCwd = this.#realPaths.get(toBytes(cwd)) ?? toBytes(cwd)
    const root = posix.resolve(realCwd, query.printedPrefix)
    const place = { realCwd, realRoot: this.#realPaths.get(root) ?? root }
    const filter = new Filter(query, place, this.#ruleSets)
    const prefix = asPrefix(place.realRoot)

    const exceptions: SkipHint[] = []
    for (const [real, { isFolder }] of this.#wronglySkipped) {
      const path = real.slice(prefix.length)
      if (real.startsWith(prefix) && filter.admits({ path, isFolder }))
        exceptions.push({ path: outlineOf(path), skip: false, foldersOnly: isFolder })
      yield
    }
    const sources = new Set<Source>(filter.folder('.').sources.toReversed())
    const knownRules: Bytes[] = []
    for (const [real, text] of [...this.#ruleTexts].sort(([a], [b]) => a.length - b.length)) {
      if (real === '' || prefix.startsWith(folderOf(real))) knownRules.push(text)
      else if (real.startsWith(prefix)) {
        const folder = filter.folder(posix.dirname(real.slice(prefix.length)))
        for (const source of folder.sources.toReversed()) if (source.below) sources.add(source)
      }
      yield
    }
    // Guessed, so that even the first search of a package deep in the tree stays out of it.
    const guess = query.ignoreFiles && !exceptions.some((e) => e.path!.endsWith('node_modules'))
    const hints: SkipHint[] = [
      ...(query.hidden ? [] : [{ name: '.*', skip: true, foldersOnly: false }]),
      ...(guess ? [{ name: 'node_modules', skip: true, foldersOnly: true }] : []),
    ]
    let room = MAX_HINT_BYTES
    for (const hint of hintsFrom(sources)) {
      if ((room -= JSON.stringify(hint).length) < 0) break
      yield void hints.push(hint)
    }
    return {
      cwd,
      root: query.path ?? '.',
      report: 'nothing',
      only: conditionsFrom(query),
      hints: [...hints, ...hintsFrom([filter.globs]), ...exceptions],
      smallFileBytes: SMALL_FILE_BYTES,
      knownRules: query.ignoreFiles ? knownRules : undefined,
    }
  }

  *#learn(query: Query, cwd: string, scan: Scan): Work<{ filter: Filter; missed: boolean }> {
    const place: Place = { realCwd: scan.realCwd, realRoot: scan.realRoot ?? '/' }
    const root = posix.resolve(scan.realCwd, query.printedPrefix)
    if (this.#realPaths.size > MAX_REMEMBERED_PATHS) this.#realPaths.clear()
    this.#realPaths.set(toBytes(cwd), scan.realCwd).set(root, scan.realRoot ?? root)

    if (tooMany(scan.ruleFiles))
      throw new Error('the ignore files exceed 2 MB or 50,000 lines; narrow the path')
    const ruleSets = new Map<Bytes, RuleSet>()
    for (const [real, text] of scan.ruleFiles) {
      const unchanged = this.#ruleTexts.get(real) === text
      ruleSets.set(real, unchanged ? this.#ruleSets.get(real)! : yield* parseIgnoreFile(text))
    }
    const prefix = asPrefix(place.realRoot)
    if (query.ignoreFiles && scan.realRoot) this.#remember(prefix, scan, ruleSets)

    const filter = new Filter(query, place, ruleSets)
    let missed = false
    if (this.#wronglySkipped.size >= MAX_REMEMBERED_PATHS) this.#wronglySkipped.clear()
    for (const entry of scan.outcome === 'complete' ? scan.skipped : []) {
      yield
      if (!filter.admits(entry)) continue
      missed = true
      if (this.#wronglySkipped.size < MAX_REMEMBERED_PATHS)
        this.#wronglySkipped.set(prefix + entry.path, entry)
    }
    return { filter, missed }
  }

  #remember(prefix: Bytes, scan: Scan, ruleSets: Map<Bytes, RuleSet>): void {
    const full = tooMany(this.#ruleTexts)
    for (const real of this.#ruleTexts.keys()) {
      const walked = scan.outcome === 'complete' && real.startsWith(prefix)
      if (!full && !walked && real !== '' && !prefix.startsWith(folderOf(real))) continue
      this.#ruleTexts.delete(real)
      this.#ruleSets.delete(real)
    }
    for (const [real, text] of scan.ruleFiles) {
      this.#ruleTexts.set(real, text)
      this.#ruleSets.set(real, ruleSets.get(real)!)
    }
  }
}

const folderOf = (path: Bytes): Bytes => asPrefix(posix.dirname(path))

function tooMany(ruleTexts: Map<Bytes, Bytes>): boolean {
  const all = [...ruleTexts].join('\n')
  return all.length > MAX_RULE_BYTES || all.split('\n').length > MAX_RULE_LINES
}
