import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { farhandHome, StateFile } from '../machines/state.ts'
import type { Pair } from './compare.ts'
import type { Entry } from './entries.ts'
import type { Side } from './site.ts'
import type { Agreement } from './sync-plan.ts'

interface Stored {
  /** `<machine id>:<real path>`, sorted. */
  folders: string[]
  /** By name: the type, then each folder's mode, size, mtime and ctime, then a link's target. */
  entries: [name: string, state: string][]
}

const STATE = /^(file|folder|link) (\d+) (\d+) (\S+) (\S+) (\d+) (\d+) (\S+) (\S+)(?: (.+))?$/s

/** What two folders last agreed on, whichever of them is named first. */
export class SyncRecord {
  readonly #file: StateFile<Stored>
  readonly #folders: string[]
  readonly #swapped: boolean

  constructor(sides: Pair<Side>) {
    const folders = sides.map(({ site, tree }) => `${site.id}:${tree.root}`)
    this.#folders = folders.toSorted()
    this.#swapped = folders[0] !== this.#folders[0]
    const key = createHash('sha256').update(this.#folders.join('\0')).digest('hex').slice(0, 32)
    this.#file = new StateFile<Stored>(join(farhandHome(), 'sync', `${key}.json`), {
      version: 1,
      empty: () => ({ folders: [], entries: [] }),
    })
  }

  read(): Agreement {
    const agreement: Agreement = new Map()
    for (const [name, state] of this.#file.read().entries) {
      const fields = STATE.exec(state)
      if (fields === null) throw new Error(`${this.#file.path} is damaged: move it away.`)
      const entryFrom = (at: number): Entry => ({
        name,
        type: fields[1] as Entry['type'],
        mode: parseInt(fields[at]!, 8),
        size: Number(fields[at + 1]),
        mtimeMs: Number(fields[at + 2]),
        ctimeMs: Number(fields[at + 3]),
        ...(fields[10] !== undefined && { target: fields[10] }),
      })
      agreement.set(name, this.#ordered([entryFrom(2), entryFrom(6)]))
    }
    return agreement
  }

  write(agreement: Agreement): Promise<void> {
    return this.#file.update((stored) => {
      stored.folders = this.#folders
      stored.entries = [...agreement].map(([name, pair]) => {
        const [{ type, target }] = pair
        const states = this.#ordered(pair).map(
          (at) => `${at.mode.toString(8)} ${at.size} ${at.mtimeMs} ${at.ctimeMs}`,
        )
        return [name, [type, ...states, ...(target === undefined ? [] : [target])].join(' ')]
      })
    })
  }

  #ordered([a, b]: Pair<Entry>): Pair<Entry> {
    return this.#swapped ? [b, a] : [a, b]
  }
}
