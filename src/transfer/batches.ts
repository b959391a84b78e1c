import { byName, parentOf, totalSize, type Entry } from './entries.ts'
import type { Batch, Tree } from './site.ts'

/** An interrupted copy keeps every batch that it finished. */
const MAX_BATCH_BYTES = 256 * 1024 * 1024
const MAX_BATCH_ENTRIES = 20_000

/** What is to be done to one tree. */
export interface Changes {
  /** The source's entries to create or replace; a new folder's is here as well as its contents'. */
  send: Entry[]
  /** The source's entries that differ in mode alone. */
  chmod: Entry[]
  /** The destination's entries to delete. */
  remove: Entry[]
}

export interface PlannedBatch extends Batch {
  files: Entry[]
}

/** Splits the entries to send, in order of name, so that a folder never follows its contents. */
export function slicesOf(send: Entry[]): Entry[][] {
  const slices: Entry[][] = [[]]
  let bytes = 0
  for (const entry of send.toSorted(byName)) {
    const slice = slices.at(-1)!
    const full = slice.length >= MAX_BATCH_ENTRIES || bytes + entry.size > MAX_BATCH_BYTES
    if (full && slice.length > 0) {
      slices.push([entry])
      bytes = 0
    } else slice.push(entry)
    bytes += entry.size
  }
  return slices
}

/** Turns changes into batches, keeping track of what earlier batches have done. */
export class BatchPlanner {
  readonly #source: Tree
  readonly #destination: Tree
  readonly #changes: Changes
  readonly #guarded: boolean
  readonly #removed: Set<string>
  /** Folders whose time or mode is to be set again at the end. */
  readonly #disturbed = new Set<string>()

  /** @param guarded Whether a file that changed since the scan must be kept. */
  constructor(source: Tree, destination: Tree, changes: Changes, guarded: boolean) {
    this.#source = source
    this.#destination = destination
    this.#changes = changes
    this.#guarded = guarded
    this.#removed = new Set(changes.remove.map(({ name }) => name))
  }

  batchOf(slice: Entry[], first: boolean, last: boolean): PlannedBatch {
    const existing = this.#destination.entries
    const entries = slice.filter(({ name }) => name !== '')
    const names = new Set(entries.map(({ name }) => name))
    const moves = entries
      .filter(({ name }) => !names.has(parentOf(name)))
      .map(({ name }) => ({ name, replaces: existing.has(name) && !this.#removed.has(name) }))
    // Deleting goes first: on a case-blind disk, the old name of a renamed file is also its new one.
    const remove = first ? this.#changes.remove.toSorted(byName).reverse() : []
    const folders = new Set([...moves, ...remove].map(({ name }) => parentOf(name))).add('')
    for (const folder of folders) this.#disturbed.add(folder)
    for (const entry of entries) {
      if (isLocked(entry)) this.#disturbed.add(entry.name)
      // tar makes links that point outwards last of all.
      if (/^\/|\.\./.test(entry.target ?? '')) this.#disturbed.add(parentOf(entry.name))
    }

    const root = this.#source.entries.get('')
    const files = entries.filter(({ type }) => type === 'file')
    const replaced = moves.flatMap(({ name, replaces }) => (replaces ? existing.get(name)! : []))
    return {
      root: this.#destination.root,
      rootMode: root && root.mode | 0o700,
      files,
      // A folder must be writable to be renamed or filled.
      staged: entries
        .filter(({ type }) => type !== 'file')
        .map((entry) => (isLocked(entry) ? { ...entry, mode: entry.mode | 0o700 } : entry)),
      unchanged: this.#guarded
        ? [...replaced, ...remove].filter(({ type }) => type === 'file')
        : [],
      unlock: [...folders].flatMap((name) => existing.get(name) ?? []).filter(isLocked),
      remove,
      moves,
      settle: last ? this.#settlements() : [],
      bytes: totalSize(files),
      members: entries.length,
    }
  }

  #settlements(): Batch['settle'] {
    const settle = new Map(this.#changes.chmod.map((entry) => [entry.name, { entry, mode: true }]))
    for (const name of this.#disturbed) {
      const entry = this.#source.entries.get(name)
      if (entry?.type !== 'folder' || settle.has(name)) continue
      const before = this.#destination.entries.get(name)
      if (before?.type !== 'folder') settle.set(name, { entry, mode: true })
      else settle.set(name, { entry: { ...entry, mode: before.mode }, mode: isLocked(before) })
    }
    return [...settle.values()].sort((a, b) => byName(b.entry, a.entry))
  }
}

const isLocked = ({ type, mode }: Entry): boolean => type === 'folder' && (mode & 0o700) !== 0o700
