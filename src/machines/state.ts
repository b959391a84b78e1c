import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { CodedError } from '../coded-error.ts'
import { expandHome } from '../expand-home.ts'
import { writePrivateFile } from '../local-files.ts'
import { withLock } from './lock.ts'
import { checkShape, parseJson, type Shape } from './shape.ts'

/** Where dsh keeps its own state, found as dsh finds it. */
export function dshHome(): string {
  const configured = process.env['DSH_HOME']
  if (!configured?.trim()) return join(homedir(), '.dsh')
  return resolve(expandHome(configured, homedir()))
}

export function farhandHome(): string {
  return join(dshHome(), 'farhand')
}

export interface StateFormat<State> {
  version: number
  /** The state before there is a file. */
  empty: () => State
  /** What a file's fields must look like. */
  shape: Shape
}

/** A private JSON file that several processes share. It is never overwritten unless it was understood. */
export class StateFile<State extends object> {
  readonly path: string
  readonly #format: StateFormat<State>
  #cached: { stamp: string; state: State } | undefined

  constructor(path: string, format: StateFormat<State>) {
    this.path = path
    this.#format = format
  }

  /** Always current, at the cost of one `stat`. The result is shared, so leave it unchanged. */
  read(): State {
    const stats = statSync(this.path, { throwIfNoEntry: false })
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : ''
    if (this.#cached?.stamp !== stamp) this.#cached = { stamp, state: this.#load() }
    return this.#cached.state
  }

  /** Lets `change` alter the latest state in place, and saves it unless `change` throws. */
  async update<Result>(change: (state: State) => Result): Promise<Result> {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
    return withLock(`${this.path}.lock`, () => {
      const state = this.#load()
      const result = change(state)
      const fields = { version: this.#format.version, ...state }
      writePrivateFile(this.path, `${JSON.stringify(fields, undefined, 2)}\n`)
      this.#cached = undefined
      return result
    })
  }

  #load(): State {
    const { version, empty, shape } = this.#format
    try {
      // TextDecoder drops the byte-order mark that some editors add.
      const stored = parseJson(new TextDecoder().decode(readFileSync(this.path)))
      checkShape(stored, { version: 'number' })
      const { version: found, ...fields } = stored as { version: number }
      if (found > version) throw new Error('a newer dsh-farhand wrote it')
      if (found !== version) throw new Error(`its version is not ${version}`)
      checkShape(fields, shape)
      return fields as State
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return empty()
      const values = { path: this.path, detail: (cause as Error).message }
      const message = `Cannot read ${values.path} (${values.detail}): repair it or move it away.`
      throw new CodedError('damaged-file', message, { cause, values })
    }
  }
}
