import type { PlatformPath } from 'node:path'

/** A path stops riding along after this many tool calls with no probe of it. */
const IDLE_STEPS = 3
const MAX_PATHS = 4000

/** Learns which paths dsh keeps probing, and foresees which it will probe next. */
export class WatchList {
  #names: readonly string[] = []
  #namesAboveFiles: readonly string[] = []
  readonly #lastProbedIn = new Map<string, number>()
  /** They were in a look that hung, and have not been seen since. */
  readonly #suspects = new Set<string>()
  #step = 0

  watchNames(names: readonly string[], aboveFiles: readonly string[]): void {
    this.#names = names
    this.#namesAboveFiles = aboveFiles
  }

  get paths(): string[] {
    return [...this.#lastProbedIn.keys()].filter((path) => !this.isSuspect(path))
  }

  isSuspect(path: string): boolean {
    return this.#suspects.has(path)
  }

  suspect(paths: readonly string[]): void {
    if (this.#suspects.size > MAX_PATHS) this.#suspects.clear()
    for (const path of paths) this.#suspects.add(path)
  }

  /** The path has answered. */
  clear(path: string): void {
    this.#suspects.delete(path)
  }

  beginStep(): void {
    this.#step++
    for (const [path, step] of this.#lastProbedIn) {
      if (this.#step - step > IDLE_STEPS) this.#lastProbedIn.delete(path)
    }
  }

  /** A watched name joins the list. Any other path was touched, so the folders above it do. */
  noteProbe(path: string, rules: PlatformPath, { foresee }: { foresee: boolean }): void {
    if (this.#names.some((name) => path.endsWith(rules.sep + rules.normalize(name)))) this.add(path)
    if (!foresee) return
    for (let folder = path; folder !== (folder = rules.dirname(folder));) {
      for (const name of this.#namesAboveFiles) {
        // Unless dsh does probe it, it is gone again with the next tool call.
        const above = rules.join(folder, name)
        if (!this.#lastProbedIn.has(above)) this.add(above, this.#step - IDLE_STEPS)
      }
    }
  }

  add(path: string, step = this.#step): void {
    if (this.#lastProbedIn.size < MAX_PATHS || this.#lastProbedIn.has(path)) {
      this.#lastProbedIn.set(path, step)
    }
  }
}
