import type { Changes } from './batches.ts'
import { foldersAbove, sameContent, type Entry, type Problem } from './entries.ts'
import { labelOf } from './report.ts'
import type { Side } from './transfer.ts'

export type Pair<T> = [T, T]
type Index = 0 | 1
const BOTH: Index[] = [0, 1]
const other = (index: Index): Index => (index === 0 ? 1 : 0)

/** For each name, the two sides' entries when they last agreed. */
export type Agreement = Map<string, Pair<Entry>>

export interface SyncRules {
  /** Whether each side may be changed. */
  writable: Pair<boolean>
  mayDelete: boolean
  /** Those of the doubtful files that do hold the same bytes. */
  identical: Set<string>
}

/** Three-way comparison of two trees with what they last agreed on. */
export class SyncPlan {
  /** What is to be done to each side. */
  readonly changes: Pair<Changes> = [noChanges(), noChanges()]
  readonly conflicts: Problem[] = []
  /** Differences that this run was not asked to settle. */
  readonly held: Problem[] = []
  /** What agrees already, before any change is made. */
  readonly agreed: Agreement = new Map()
  readonly #sides: Pair<Side>
  readonly #before: Agreement
  readonly #rules: SyncRules
  readonly #clashes = new Set<string>()
  /** Names whose contents stay, so that the folder itself must too. */
  readonly #occupied = new Set<string>()
  readonly #filled = new Set<string>()

  constructor(sides: Pair<Side>, before: Agreement, rules: SyncRules) {
    this.#sides = sides
    this.#before = before
    this.#rules = rules
    const names = new Set(sides.flatMap(({ tree }) => [...tree.entries.keys()]))
    for (const name of names) {
      const [a, b] = entriesAt(sides, name)
      if (a && b && (a.type === 'folder') !== (b.type === 'folder')) this.#clashes.add(name)
    }
    // Contents first: what becomes of a folder depends on them.
    for (const name of [...names].sort().reverse()) this.#decide(name)
    this.conflicts.reverse()
    this.held.reverse()
    for (const { send, chmod } of this.changes) for (const list of [send, chmod]) list.reverse()
  }

  #decide(name: string): void {
    if (this.#clashes.size > 0 && foldersAbove(name).some((up) => this.#clashes.has(up))) return
    const [a, b] = entriesAt(this.#sides, name)
    if (a?.type === 'special' || b?.type === 'special') this.#keepFoldersAbove(name)
    else if (a && b) this.#onBothSides([a, b])
    else this.#onOneSide((a ?? b)!, a ? 0 : 1)
  }

  #onBothSides(entries: Pair<Entry>): void {
    const [a, b] = entries
    if (this.#clashes.has(a.name)) {
      return this.#conflict(a, `a ${a.type} on ${this.#name(0)}, a ${b.type} on ${this.#name(1)}`)
    }
    const changed = BOTH.filter((index) => isChanged(entries[index], this.#before, index))
    const [only] = changed
    if (only === undefined) return this.#compareModes(entries)
    const same = a.type === 'file' ? this.#rules.identical.has(a.name) : sameContent(a, b)
    if (same) this.agreed.set(a.name, entries)
    else if (changed.length === 1) this.#offer('send', entries[only], only)
    else
      this.#conflict(
        a,
        this.#before.has(a.name) ? 'changed on both sides' : 'differs, and was never synced',
      )
  }

  #compareModes(entries: Pair<Entry>): void {
    const [a, b] = entries
    const before = this.#before.get(a.name)!
    const matters = a.name !== '' && a.type !== 'link' && a.mode !== b.mode
    const changed = BOTH.filter((index) => entries[index].mode !== before[index].mode)
    if (!matters || !this.#sides.every(({ site }) => site.keepsModes))
      this.agreed.set(a.name, entries)
    else if (changed.length === 2) this.#conflict(a, 'its mode changed on both sides')
    else if (changed.length === 1) this.#offer('chmod', entries[changed[0]!], changed[0]!)
  }

  #onOneSide(entry: Entry, here: Index): void {
    const { writable, mayDelete } = this.#rules
    const gone = other(here)
    const wasSynced = this.#before.has(entry.name)
    // One-way, the source's word stands: what the other side deleted is put back.
    if (!wasSynced || !writable[here] || this.#filled.has(entry.name)) {
      this.#keepFoldersAbove(entry.name)
      if (writable[gone]) for (const name of foldersAbove(entry.name)) this.#filled.add(name)
      return this.#offer('send', entry, here)
    }
    const deleted = `deleted on ${this.#name(gone)}`
    if (isChanged(entry, this.#before, here)) {
      this.#conflict(entry, `changed on ${this.#name(here)}, ${deleted}`)
    } else if (!mayDelete) {
      this.held.push({ path: labelOf(entry), reason: deleted })
    } else if (!this.#occupied.has(entry.name)) {
      this.changes[here].remove.push(entry)
    }
  }

  #offer(kind: 'send' | 'chmod', entry: Entry, from: Index): void {
    if (this.#rules.writable[other(from)]) this.changes[other(from)][kind].push(entry)
    else this.held.push({ path: labelOf(entry), reason: `changed on ${this.#name(from)} only` })
  }

  #conflict(entry: Entry, reason: string): void {
    this.conflicts.push({ path: labelOf(entry), reason })
    this.#keepFoldersAbove(entry.name)
  }

  #keepFoldersAbove(name: string): void {
    for (const folder of foldersAbove(name)) this.#occupied.add(folder)
  }

  #name(index: Index): string {
    const [a, b] = this.#sides
    const { site, tree } = this.#sides[index]
    return a.site.id === b.site.id ? tree.root : site.name
  }
}

/** Files that look changed, yet may hold the same bytes on both sides. */
export function doubtfulFiles(sides: Pair<Side>, before: Agreement): Pair<Entry>[] {
  const doubtful: Pair<Entry>[] = []
  for (const a of sides[0].tree.entries.values()) {
    const b = sides[1].tree.entries.get(a.name)
    if (a.type !== 'file' || b?.type !== 'file' || a.size !== b.size) continue
    const changes = Number(isChanged(a, before, 0)) + Number(isChanged(b, before, 1))
    if (changes === 2 || (changes === 1 && sameContent(a, b))) doubtful.push([a, b])
  }
  return doubtful
}

function isChanged(entry: Entry, before: Agreement, index: Index): boolean {
  const last = before.get(entry.name)?.[index]
  return last === undefined || !sameContent(entry, last)
}

function entriesAt([a, b]: Pair<Side>, name: string): Pair<Entry | undefined> {
  return [a.tree.entries.get(name), b.tree.entries.get(name)]
}

function noChanges(): Changes {
  return { send: [], chmod: [], remove: [] }
}
