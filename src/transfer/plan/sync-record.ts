import { createHash } from 'node:crypto'
import { join } from 'node:path'
import type { Bytes } from '../../bytes.ts'
import { farhandHome, StateFile } from '../../machines/state.ts'
import { sameContent, type Content, type Pair, type TreeEntry } from '../entries.ts'
import type { Tree } from '../site.ts'

export type RecordedEntry = Content & Pick<TreeEntry, 'mode' | 'ctimeMs'>

/** For each name, the two sides' entries when they last agreed. */
export type Agreement = ReadonlyMap<Bytes, Pair<RecordedEntry>>

interface StoredRecord {
  /** `<machine id>:<real path>`, sorted. */
  folders: string[]
  /** By name: the type, then each folder's mode, size, mtime and ctime, then a link's target. */
  entries: [name: Bytes, state: string][]
}

const STATE = /^(file|folder|link) (\d+) (\d+) (\S+) (\S+) (\d+) (\d+) (\S+) (\S+)(?: (.+))?$/s

const isStoredEntry = (entry: unknown): boolean =>
  Array.isArray(entry) && typeof entry[0] === 'string' && STATE.test(String(entry[1]))

/** What two folders last agreed on, whichever of them is named first. */
export class SyncRecord {
  readonly #entries = new Map<Bytes, Pair<RecordedEntry>>()
  readonly #path: string
  readonly #folders: string[]
  readonly #isSwapped: boolean
  #isChanged = false

  constructor(trees: Pair<Tree>) {
    const folders = trees.map(({ site, root }) => `${site.id}:${root}`)
    this.#folders = folders.toSorted()
    this.#isSwapped = folders[0] !== this.#folders[0]
    const key = createHash('sha256').update(this.#folders.join('\0')).digest('hex').slice(0, 32)
    this.#path = join(farhandHome(), 'sync', `${key}.json`)
    for (const [name, state] of this.#file().read().entries) {
      const fields = STATE.exec(state)!
      const entryFrom = (at: number): RecordedEntry => ({
        type: fields[1] as TreeEntry['type'],
        mode: parseInt(fields[at]!, 8),
        size: Number(fields[at + 1]),
        mtimeMs: Number(fields[at + 2]),
        ctimeMs: Number(fields[at + 3]),
        ...(fields[10] !== undefined && { target: fields[10] }),
      })
      this.#entries.set(name, this.#ordered([entryFrom(2), entryFrom(6)]))
    }
  }

  get entries(): Agreement {
    return this.#entries
  }

  agree(name: Bytes, pair: Pair<RecordedEntry>): void {
    const last = this.#entries.get(name)
    if (last && isAsRecorded(pair[0], last[0]) && isAsRecorded(pair[1], last[1])) return
    this.#entries.set(name, pair)
    this.#isChanged = true
  }

  forget(name: Bytes): void {
    if (this.#entries.delete(name)) this.#isChanged = true
  }

  async save(): Promise<void> {
    if (!this.#isChanged) return
    await this.#file().update((stored) => {
      stored.folders = this.#folders
      stored.entries = Array.from(this.#entries, ([name, pair]) => {
        const [{ type, target }] = pair
        const states = this.#ordered(pair).map(
          (at) => `${at.mode.toString(8)} ${at.size} ${at.mtimeMs} ${at.ctimeMs}`,
        )
        return [name, [type, ...states, ...(target === undefined ? [] : [target])].join(' ')]
      })
    })
  }

  /** A new one each time, as it would keep all that it has read. */
  #file(): StateFile<StoredRecord> {
    return new StateFile<StoredRecord>(this.#path, {
      version: 1,
      empty: () => ({ folders: [], entries: [] }),
      shape: { folders: ['string'], entries: [isStoredEntry] },
    })
  }

  #ordered([a, b]: Pair<RecordedEntry>): Pair<RecordedEntry> {
    return this.#isSwapped ? [b, a] : [a, b]
  }
}

function isAsRecorded(entry: RecordedEntry, last: RecordedEntry): boolean {
  const hasSameCtime = entry.type !== 'file' || entry.ctimeMs === last.ctimeMs
  return hasSameCtime && entry.mode === last.mode && sameContent(entry, last)
}
