import type { Bytes } from '../../bytes.ts'
import { foldersAbove, isFile, isFolder, sameContent, sameTime } from '../entries.ts'
import type { Pair, Problem, TreeEntry } from '../entries.ts'
import { labelOf } from '../report.ts'
import type { Tree } from '../site.ts'
import { noChanges, type TreeChanges } from './changes.ts'
import { skewMs } from './compare.ts'
import type { Agreement, RecordedEntry } from './sync-record.ts'

type Index = 0 | 1
const BOTH: Index[] = [0, 1]
const other = (index: Index): Index => (index === 0 ? 1 : 0)

export interface SyncRules {
  /** Whether each side may be changed. */
  writable: Pair<boolean>
  mayDelete: boolean
  /** Whether deletions cross even from a side that seems to have been restored. */
  force: boolean
  /** Those of the doubtful files that do hold the same bytes. */
  identical: Set<Bytes>
}

/** Three-way comparison of two trees with what they last agreed on. */
export class SyncPlan {
  /** What is to be done to each side. */
  readonly changes: Pair<TreeChanges> = [noChanges(), noChanges()]
  readonly conflicts: Problem[] = []
  /** Differences that this run was not asked to settle. */
  readonly held: Problem[] = []
  /** What agrees already, before any change is made. */
  readonly agreed: Pair<TreeEntry>[] = []
  readonly #trees: Pair<Tree>
  readonly #before: Agreement
  readonly #rules: SyncRules
  readonly #clashes = new Set<Bytes>()
  /** Names whose contents stay, so that the folder itself must too. */
  readonly #occupied = new Set<Bytes>()
  readonly #filled = new Set<Bytes>()

  constructor(trees: Pair<Tree>, before: Agreement, rules: SyncRules) {
    this.#trees = trees
    this.#before = before
    this.#rules = rules
    const leftOut = new Set(trees.flatMap((tree) => tree.leftOut.map(({ name }) => name)))
    for (const name of leftOut) this.#keepFoldersAbove(name)
    const names = [...new Set(trees.flatMap(({ entries }) => [...entries.keys()]))]
    for (const name of names) {
      const [a, b] = entriesAt(trees, name)
      if (leftOut.has(name) || (a && b && isFolder(a) !== isFolder(b))) this.#clashes.add(name)
    }
    // Contents first: what becomes of a folder depends on them.
    for (const name of names.sort().reverse()) {
      // A rule for folders alone can leave a name out on one side only.
      if (leftOut.has(name)) continue
      if (this.#clashes.size > 0 && foldersAbove(name).some((up) => this.#clashes.has(up))) continue
      this.#decide(name)
    }
    this.conflicts.reverse()
    this.held.reverse()
    for (const { send, chmod } of this.changes) for (const list of [send, chmod]) list.reverse()
  }

  #decide(name: Bytes): void {
    const [a, b] = entriesAt(this.#trees, name)
    if (a?.type === 'special' || b?.type === 'special') this.#keepFoldersAbove(name)
    else if (a && b) this.#onBothSides([a, b])
    else this.#onOneSide((a ?? b)!, a ? 0 : 1)
  }

  #onBothSides(entries: Pair<TreeEntry>): void {
    const [a, b] = entries
    if (this.#clashes.has(a.name)) {
      return this.#conflict(a, `a ${a.type} on ${this.#name(0)}, a ${b.type} on ${this.#name(1)}`)
    }
    const last = this.#before.get(a.name)
    const [only, second] = changedSides(entries, last)
    const isSame = isFile(a) ? this.#rules.identical.has(a.name) : sameContent(a, b)
    if (only === undefined || isSame) return this.#compareModes(entries)
    if (last === undefined) return this.#conflict(a, 'differs, and was never synced')
    if (second !== undefined) return this.#conflict(a, 'changed on both sides')
    // The recorded time may be by the other side's clock.
    const lagMs = Math.max(skewMs(this.#trees[only], this.#trees[other(only)]), 0)
    if (isBefore(entries[only].mtimeMs + lagMs, last[only].mtimeMs)) {
      return this.#conflict(a, `older on ${this.#name(only)} than at the last sync, as if restored`)
    }
    this.#replace(entries, only)
  }

  /** New contents do not undo a change of mode that the other side has made. */
  #replace(entries: Pair<TreeEntry>, from: Index): void {
    const [entry, old] = [entries[from], entries[other(from)]]
    const areFiles = isFile(entry) && isFile(old)
    const [only, second] = areFiles ? this.#changedModes(entries) : []
    if (second !== undefined) return this.#conflict(entry, 'its mode changed on both sides')
    this.#offer('send', areFiles && only !== from ? { ...entry, mode: old.mode } : entry, from)
    if (only === other(from)) this.#offer('chmod', old, only)
  }

  #compareModes(entries: Pair<TreeEntry>): void {
    const [only, second] = this.#changedModes(entries)
    if (only === undefined) this.agreed.push(entries)
    else if (second === undefined) this.#offer('chmod', entries[only], only)
    else this.#conflict(entries[0], 'its mode changed on both sides')
  }

  /** None if the modes are equal, or mean nothing here. */
  #changedModes(entries: Pair<TreeEntry>): Index[] {
    const [{ name, type, mode }, b] = entries
    const before = this.#before.get(name)
    if (mode === b.mode || name === '' || type === 'link' || before === undefined) return []
    if (!this.#trees.every(({ site }) => site.keepsModes)) return []
    return BOTH.filter((index) => entries[index].mode !== before[index].mode)
  }

  #onOneSide(entry: TreeEntry, here: Index): void {
    const { writable, mayDelete, force } = this.#rules
    const gone = other(here)
    const last = this.#before.get(entry.name)
    // One-way, the source's word stands: what the other side deleted is put back.
    if (!last || !writable[here] || this.#filled.has(entry.name)) {
      this.#keepFoldersAbove(entry.name)
      if (writable[gone]) for (const name of foldersAbove(entry.name)) this.#filled.add(name)
      return this.#offer('send', entry, here)
    }
    const deleted = `deleted on ${this.#name(gone)}`
    if (isChanged(entry, last[here])) {
      this.#conflict(entry, `changed on ${this.#name(here)}, ${deleted}`)
    } else if (!mayDelete) {
      this.held.push({ path: labelOf(entry), reason: deleted })
    } else if (!force && this.#folderPredates(entry.name, last, gone)) {
      this.#conflict(entry, `missing on ${this.#name(gone)} from an older folder, as if restored`)
    } else if (!this.#occupied.has(entry.name)) {
      this.changes[here].remove.push(entry)
    }
  }

  /** Deleting a name gives its folder the time of day. An earlier time means that it never had it. */
  #folderPredates(name: Bytes, last: Pair<RecordedEntry>, gone: Index): boolean {
    const tree = this.#trees[gone]
    const folder = foldersAbove(name).find((above) => tree.entries.has(above))
    const madeMs = last[other(gone)].ctimeMs + skewMs(this.#trees[other(gone)], tree)
    return tree.entries.get(folder!)!.mtimeMs < (last[gone].ctimeMs || madeMs)
  }

  #offer(kind: 'send' | 'chmod', entry: TreeEntry, from: Index): void {
    if (this.#rules.writable[other(from)]) this.changes[other(from)][kind].push(entry)
    else this.held.push({ path: labelOf(entry), reason: `changed on ${this.#name(from)} only` })
  }

  #conflict(entry: TreeEntry, reason: string): void {
    this.conflicts.push({ path: labelOf(entry), reason })
    this.#keepFoldersAbove(entry.name)
  }

  #keepFoldersAbove(name: Bytes): void {
    for (const folder of foldersAbove(name)) this.#occupied.add(folder)
  }

  #name(index: Index): string {
    const [a, b] = this.#trees
    const { site, root } = this.#trees[index]
    return a.site.id === b.site.id ? root : site.name
  }
}

/** Files that look changed, yet may hold the same bytes on both sides. */
export function doubtfulFiles(trees: Pair<Tree>, before: Agreement): Pair<TreeEntry>[] {
  const doubtful: Pair<TreeEntry>[] = []
  for (const a of trees[0].entries.values()) {
    const b = trees[1].entries.get(a.name)
    if (!isFile(a) || b?.type !== 'file' || a.size !== b.size) continue
    const last = before.get(a.name)
    const [only, second] = changedSides([a, b], last)
    if (only === undefined) continue
    const isNewer = second === undefined && isBefore(last![only].mtimeMs, [a, b][only]!.mtimeMs)
    if (!isNewer || sameContent(a, b)) doubtful.push([a, b])
  }
  return doubtful
}

/** A file that was merely touched may have got a new label or hard link, so an edit outranks it. */
function changedSides(entries: Pair<TreeEntry>, last: Pair<RecordedEntry> | undefined): Index[] {
  if (last === undefined) return BOTH
  const changed = BOTH.filter((index) => isChanged(entries[index], last[index]))
  return changed.length > 0 ? changed : BOTH.filter((at) => isTouched(entries[at], last[at]))
}

function isChanged(entry: TreeEntry, last: RecordedEntry): boolean {
  // A time of whole seconds may come out of an archive, and stand for other contents.
  return !sameContent(entry, last) || (entry.mtimeMs % 1000 === 0 && isTouched(entry, last))
}

/** Whether something was done to a file that neither its size, time nor mode shows. */
function isTouched({ type, mode, ctimeMs }: TreeEntry, last: RecordedEntry): boolean {
  return type === 'file' && last.ctimeMs !== 0 && ctimeMs !== last.ctimeMs && mode === last.mode
}

const isBefore = (aMs: number, bMs: number): boolean => aMs < bMs && !sameTime(aMs, bMs)

function entriesAt([a, b]: Pair<Tree>, name: Bytes): Pair<TreeEntry | undefined> {
  return [a.entries.get(name), b.entries.get(name)]
}
