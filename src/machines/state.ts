import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { withLock } from './lock.ts'

/** Where dsh keeps its own state, found as dsh finds it. */
export function dshHome(): string {
  const configured = process.env['DSH_HOME']
  if (!configured?.trim()) return join(homedir(), '.dsh')
  return resolve(configured.replace(/^~(?=$|[\\/])/, homedir))
}

export function farhandHome(): string {
  return join(dshHome(), 'farhand')
}

export interface StateFormat<State> {
  version: number
  /** The state before there is a file. */
  empty: () => State
  /** Checks a file's fields, and throws to say what is wrong with them. */
  parse?: (fields: Record<string, unknown>) => State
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
    const { version, empty, parse } = this.#format
    try {
      // TextDecoder drops the byte-order mark that some editors add.
      const text = new TextDecoder().decode(readFileSync(this.path))
      const { version: found, ...fields } = JSON.parse(text) as Record<string, unknown>
      if (found === version) return parse ? parse(fields) : (fields as State)
      const newer = typeof found === 'number' && found > version
      throw new Error(newer ? 'a newer dsh-farhand wrote it' : `its "version" is not ${version}`)
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return empty()
      // JSON.parse quotes the text around the fault, which may be a secret.
      const reason =
        cause instanceof SyntaxError ? 'it is not valid JSON' : (cause as Error).message
      throw new Error(`Cannot read ${this.path} (${reason}): repair it or move it away.`, { cause })
    }
  }
}

/** Replaces a file whole or not at all, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  const temp = `${path}.${randomUUID()}.tmp`
  try {
    writeFileSync(temp, content, { mode: 0o600, flag: 'wx', flush: true })
    renameSync(temp, path)
  } finally {
    rmSync(temp, { force: true })
  }
}
