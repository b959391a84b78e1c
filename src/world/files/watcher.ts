import type { Link } from '../../link/link.ts'
import type { Entry } from './entries.ts'
import type { Lookups } from './lookups.ts'

/** For changes that are not ours: another person's, or those of a command that still runs. */
const POLL_MS = 5000

interface Watch {
  path: string
  version: string | undefined
  changed(): void
}

/** Tells when a file, or the names in a folder, have changed. It never dials. */
export class Watcher {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #watches = new Set<Watch>()
  #timer: NodeJS.Timeout | undefined
  #comparing = false
  #soonAgain = false

  constructor(link: Link, lookups: Lookups) {
    this.#link = link
    this.#lookups = lookups
    lookups.onChange(() => this.#schedule(0))
  }

  /** Compares with `entry` from now on, until the function returned is called. */
  add(path: string, entry: Entry, changed: () => void): () => void {
    const watch = { path, version: entry.info?.version, changed }
    this.#watches.add(watch)
    if (this.#watches.size === 1) this.#schedule(POLL_MS)
    return () => this.#watches.delete(watch)
  }

  #schedule(delayMs: number): void {
    if (this.#comparing) this.#soonAgain ||= delayMs === 0
    if (this.#comparing || this.#watches.size === 0) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => void this.#compare(), delayMs).unref()
  }

  async #compare(): Promise<void> {
    this.#comparing = true
    this.#soonAgain = false
    const watches = this.#link.state === 'connected' ? [...this.#watches] : []
    const entries = await this.#look(watches.map(({ path }) => path))
    this.#comparing = false
    this.#schedule(this.#soonAgain ? 0 : POLL_MS)
    for (const watch of watches) {
      const entry = entries.get(watch.path)
      if (!entry || entry.info?.version === watch.version || !this.#watches.has(watch)) continue
      watch.version = entry.info?.version
      watch.changed()
    }
  }

  /** A path that hangs fails the look that it is in, so those that may do so go alone. */
  async #look(paths: string[]): Promise<Map<string, Entry>> {
    const groups = Map.groupBy(paths, (path) => this.#lookups.watchList.isSuspect(path) && path)
    const looks = Array.from(groups.values(), (group) =>
      // What changes while the link is down is found once it is back.
      this.#lookups.look(group, { content: false }).catch(() => []),
    )
    return new Map((await Promise.all(looks)).flatMap((entries) => [...entries]))
  }
}
