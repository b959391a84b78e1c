import { Recent } from '../../recent.ts'
import type { Entry } from './entries.ts'

const MAX_PATHS = 5000
const MAX_BYTES = 64 * 1024 * 1024
export const MAX_KEPT_FILE_BYTES = 16 * 1024 * 1024

/**
 * The last thing seen at each path, and the content of files by version. None of it is an answer
 * until the far side has confirmed the version.
 */
export class Memory {
  readonly #entries = new Recent<string, Entry>(MAX_PATHS)
  readonly #contents = new Map<string, { version: string; bytes: Buffer }>()
  #keptBytes = 0

  entry(path: string): Entry | undefined {
    return this.#entries.get(path)
  }

  content({ realPath, info }: Entry): Buffer | undefined {
    const kept = this.#contents.get(realPath)
    return kept?.version === info?.version ? kept?.bytes : undefined
  }

  note(path: string, entry: Entry): void {
    const { head, ...withoutHead } = entry
    if (entry.info === undefined) this.#entries.delete(path)
    else this.#entries.set(path, withoutHead)
    if (head !== undefined) this.keep(entry, head)
  }

  keep({ realPath, info }: Entry, bytes: Buffer): void {
    // Files under /proc state one size and hold another, and change under one version.
    if (info?.size !== bytes.length || bytes.length > MAX_KEPT_FILE_BYTES) return
    this.#drop(realPath)
    // A view would keep the whole of a reply alive.
    const own = Buffer.from(new Uint8Array(bytes).buffer)
    this.#contents.set(realPath, { version: info.version, bytes: own })
    this.#keptBytes += bytes.length
    for (const oldest of this.#contents.keys()) {
      if (this.#keptBytes <= MAX_BYTES && this.#contents.size <= MAX_PATHS) break
      this.#drop(oldest)
    }
  }

  #drop(realPath: string): void {
    this.#keptBytes -= this.#contents.get(realPath)?.bytes.length ?? 0
    this.#contents.delete(realPath)
  }
}
