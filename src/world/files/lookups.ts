import type { PlatformPath } from 'node:path'
import type { Argument } from '../../link/dialect.ts'
import type { Reply } from '../../link/frames.ts'
import type { Link } from '../../link/link.ts'
import { pathRules } from '../policy.ts'
import { HEAD_BYTES, readLook, type Entry } from './entries.ts'
import { Memory } from './memory.ts'
import { WatchList } from './watch-list.ts'

/** Answers serve the burst of probes that follows their reply: until it pauses, or drags on. */
const BURST_PAUSE_MS = 100
const BURST_LIMIT_MS = 1000

/** A look that travels with another request. */
export interface RideAlong {
  args: Argument[]
  /** Takes the look from the end of a reply, and makes it the current answers. */
  read(reply: Reply): Map<string, Entry>
}

/** Answers "what is at this path?", mostly from what rode along with the last reply. */
export class Lookups {
  readonly memory = new Memory()
  readonly watchList = new WatchList()

  readonly #link: Link
  #answers = new Map<string, Entry>()
  #answeredAt = 0
  #usedAt = 0
  /** Counts changes to the machine, so that the reply to a look from before one is not kept. */
  #generation = 0

  constructor(link: Link) {
    this.#link = link
    link.on('state', () => this.expire())
  }

  get rules(): PlatformPath {
    return pathRules(this.#link.facts ?? { os: '' })
  }

  beginStep(): void {
    this.watchList.beginStep()
    // Replies on their way still count: they are for tool calls that run beside this one.
    this.#answers = new Map()
  }

  expire(): void {
    this.#generation++
    this.#answers = new Map()
  }

  async entry(path: string): Promise<Entry> {
    const answer = this.answer(path)
    if (answer === undefined && this.#link.facts === undefined) await this.#link.line()
    this.watchList.noteProbe(path, this.rules, { foresee: answer === undefined })
    return answer ?? ((await this.look([path])).get(path) as Entry)
  }

  async prefetch(paths: readonly string[]): Promise<void> {
    await this.#link.line()
    for (const path of paths) this.watchList.noteProbe(path, this.rules, { foresee: false })
    if (paths.some((path) => this.answer(path) === undefined)) await this.look(paths)
  }

  async look(paths: readonly string[], { content = true } = {}): Promise<Map<string, Entry>> {
    const generation = this.#generation
    const { args, asked } = this.#question(paths, content)
    const entries = readLook(await this.#link.query('look', args), asked)
    this.#accept(entries, generation === this.#generation)
    return entries
  }

  /** For a request that changes the machine: its reply replaces all earlier answers. */
  rideAlong(paths: readonly string[] = []): RideAlong {
    const { args, asked } = this.#question(paths, false)
    return {
      args,
      read: (reply) => {
        const entries = readLook(reply, asked)
        this.#answers = new Map()
        this.#accept(entries, true)
        return entries
      },
    }
  }

  /** The real path of a workspace, which then rides along so that it stays current. */
  async realRoot(root: string): Promise<string> {
    this.watchList.add(root)
    return (this.memory.entry(root) ?? (await this.entry(root))).realPath
  }

  /** For a random name in a real folder, which a guarded write then need not look up. */
  assumeAbsent(path: string): void {
    this.#accept(new Map([[path, { realPath: path }]]), true)
  }

  /** Only what is known without asking. */
  answer(path: string): Entry | undefined {
    this.#dropOldAnswers()
    return this.#answers.get(path)
  }

  #dropOldAnswers(): void {
    const now = performance.now()
    if (now - this.#usedAt > BURST_PAUSE_MS || now - this.#answeredAt > BURST_LIMIT_MS) {
      this.#answers.clear()
    }
    this.#usedAt = now
  }

  #question(paths: readonly string[], content: boolean): { args: Argument[]; asked: string[] } {
    const own = new Set(paths)
    // A watched file's content comes once. After that its version is enough.
    const wanted = (path: string): boolean =>
      own.has(path) ? content : this.memory.entry(path) === undefined
    const all = [...new Set([...paths, ...this.watchList.paths])]
    const [withContent, without] = [all.filter(wanted), all.filter((path) => !wanted(path))]
    return { args: [withContent, without, HEAD_BYTES], asked: [...withContent, ...without] }
  }

  #accept(entries: Map<string, Entry>, current: boolean): void {
    for (const [path, entry] of entries) this.memory.note(path, entry)
    if (!current) return
    this.#dropOldAnswers()
    if (this.#answers.size === 0) this.#answeredAt = performance.now()
    // A resolve asks by the path as given, and the stat that follows it by the real one.
    for (const [path, entry] of entries) {
      this.#answers.set(path, entry)
      if (entry.fault === undefined && !entries.has(entry.realPath)) {
        this.#answers.set(entry.realPath, entry)
      }
    }
  }
}
