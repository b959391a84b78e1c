import type { Changes } from './batches.ts'
import type { Pair } from './compare.ts'
import { foldersAbove, sameContent, type Entry, type Problem } from './entries.ts'
import { labelOf } from './report.ts'
import type { Side } from './site.ts'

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
    const changed = changedSides(entries, this.#before)
    const isSame = a.type === 'file' ? this.#rules.identical.has(a.name) : sameContent(a, b)
    if (changed.length === 0 || isSame) return this.#compareModes(entries)
    if (changed.length === 1) return this.#replace(entries, changed[0]!)
    const wasSynced = this.#before.has(a.name)
    this.#conflict(a, wasSynced ? 'changed on both sides' : 'differs, and was never synced')
  }

  /** New contents do not undo a change of mode that the other side has made. */
  #replace(entries: Pair<Entry>, from: Index): void {
    const [entry, old] = [entries[from], entries[other(from)]]
    const areFiles = entry.type === 'file' && old.type === 'file'
    const [only, second] = areFiles ? this.#changedModes(entries) : []
    if (second !== undefined) return this.#conflict(entry, 'its mode changed on both sides')
    this.#offer('send', areFiles && only !== from ? { ...entry, mode: old.mode } : entry, from)
    if (only === other(from)) this.#offer('chmod', old, only)
  }

  #compareModes(entries: Pair<Entry>): void {
    const [only, second] = this.#changedModes(entries)
    if (only === undefined) this.agreed.set(entries[0].name, entries)
    else if (second === undefined) this.#offer('chmod', entries[only], only)
    else this.#conflict(entries[0], 'its mode changed on both sides')
  }

  /** None if the modes are equal, or mean nothing here. */
  #changedModes(entries: Pair<Entry>): Index[] {
    const [{ name, type, mode }, b] = entries
    const before = this.#before.get(name)
    if (mode === b.mode || name === '' || type === 'link' || before === undefined) return []
    if (!this.#sides.every(({ site }) => site.keepsModes)) return []
    return BOTH.filter((index) => entries[index].mode !== before[index].mode)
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
    if (isChanged(entry, this.#before.get(entry.name)![here])) {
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
    const changes = changedSides([a, b], before).length
    if (changes === 2 || (changes === 1 && sameContent(a, b))) doubtful.push([a, b])
  }
  return doubtful
}

/** A file that was merely touched may have got a new label or hard link, so an edit outranks it. */
function changedSides(entries: Pair<Entry>, before: Agreement): Index[] {
  const last = before.get(entries[0].name)
  const changed = BOTH.filter((index) => isChanged(entries[index], last?.[index]))
  return changed.length > 0 ? changed : BOTH.filter((at) => isTouched(entries[at], last![at]))
}

function isChanged(entry: Entry, last: Entry | undefined): boolean {
  if (last === undefined || !sameContent(entry, last)) return true
  // A time of whole seconds may come out of an archive, and stand for other contents.
  return entry.mtimeMs % 1000 === 0 && isTouched(entry, last)
}

/** Whether something was done to a file that neither its size, time nor mode shows. */
function isTouched({ type, mode, ctimeMs }: Entry, last: Entry): boolean {
  return type === 'file' && last.ctimeMs !== 0 && ctimeMs !== last.ctimeMs && mode === last.mode
}

function entriesAt([a, b]: Pair<Side>, name: string): Pair<Entry | undefined> {
  return [a.tree.entries.get(name), b.tree.entries.get(name)]
}

function noChanges(): Changes {
  return { send: [], chmod: [], remove: [] }
}
