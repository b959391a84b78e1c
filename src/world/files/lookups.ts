import { posix, type PlatformPath } from 'node:path'
import { LinkError } from '../../link/errors.ts'
import type { Requests, Results } from '../../link/lane.ts'
import type { Link } from '../../link/link.ts'
import { excerpt, type Excerpt, type ExcerptWanted } from '../../link/protocol/excerpt.ts'
import { look, type Sighting } from '../../link/protocol/files.ts'
import type { Request } from '../../link/protocol/request.ts'
import { settlesWithin } from '../../link/waiting.ts'
import { entryOf, HEAD_BYTES, type Entry } from './entries.ts'
import { Memory } from './memory.ts'
import { WatchList } from './watch-list.ts'

/** Answers serve the burst of probes that follows their reply: until it pauses, or drags on. */
const BURST_PAUSE_MS = 100
const BURST_LIMIT_MS = 1000
/** The longest that a reply waits for the look that rides along behind it. */
const RIDE_ALONG_MS = 1000
/** For a path that has hung before. dsh probes dozens in a row, and each would take the full time. */
const SUSPECT_PATIENCE_MS = 2000

/** Of a larger file, a first part would save no round trip. */
const WHOLE_IF_SMALL = { wholeBytes: HEAD_BYTES - 1 }

type Wanted = Omit<ExcerptWanted, 'path' | 'known'>
type Sightings = Map<string, Sighting>

/** Answers "what is at this path?", mostly from what rode along with the last reply. */
export class Lookups {
  readonly memory = new Memory()
  readonly watchList = new WatchList()

  readonly #link: Link
  readonly #listeners = new Set<() => void>()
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
    return this.#link.facts?.system.paths ?? posix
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

  /** A write or a command has ended. */
  noteChange(): void {
    this.expire()
    for (const listener of this.#listeners) listener()
  }

  /** Returns a function that stops the calls. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  async entry(path: string, signal?: AbortSignal): Promise<Entry> {
    const answer = this.answer(path)
    if (answer === undefined) return (await this.open(path, WHOLE_IF_SMALL, signal))[0]
    this.watchList.noteProbe(path, this.rules, { foresee: false })
    return answer
  }

  /** A fresh look at a path, and what is wanted of its content unless the hub has that already. */
  async open(path: string, wanted: Wanted, signal?: AbortSignal): Promise<[Entry, Excerpt]> {
    await this.#link.line(signal)
    this.watchList.noteProbe(path, this.rules, { foresee: true })
    const generation = this.#generation
    const watched = this.#watched([path])
    const last = this.memory.entry(path)
    const known = (last && this.memory.content(last) && last.info?.stamp) ?? ''
    const request = excerpt(
      { ...wanted, path, known },
      () => this.memory.entry(path)?.info?.size ?? 0,
    )
    const requests = [this.#question([path], false), request, this.#rideAlong(watched)] as const
    const [sighted, result, rode] = this.#link.callInOrder(requests, signal)
    const sightings = await this.#unlessHung([path], sighted)
    // Remembered, for the request's patience. It is no answer yet, which would expire meanwhile.
    for (const [seen, sighting] of sightings) this.memory.note(seen, entryOf(sighting))
    const found = await this.#unlessHung([path], result)
    await this.#awaitRideAlong(watched, rode, generation)
    const entry = entryOf(sightings.get(path) as Sighting)
    if (found.kind === 'whole' && entry.info) entry.head = found.bytes
    this.#keep(new Map([[path, entry]]), generation)
    return [entry, found]
  }

  /** Has these paths ride along from now on. Those that hang are left for their own probes. */
  async prefetch(paths: readonly string[]): Promise<void> {
    await this.#link.line()
    for (const path of paths) this.watchList.noteProbe(path, this.rules, { foresee: false })
    const sound = paths.filter((path) => !this.watchList.isSuspect(path))
    if (sound.some((path) => this.answer(path) === undefined)) await this.look(sound)
  }

  /** If one of the paths hangs, the look fails for all of them. */
  async look(
    paths: readonly string[],
    { content = true, signal }: { content?: boolean; signal?: AbortSignal | undefined } = {},
  ): Promise<Map<string, Entry>> {
    const generation = this.#generation
    const watched = this.#watched(paths)
    const requests = [this.#question(paths, content), this.#rideAlong(watched)] as const
    const [sighted, rode] = this.#link.callInOrder(requests, signal)
    const sightings = await this.#unlessHung(paths, sighted)
    await this.#awaitRideAlong(watched, rode, generation)
    return this.#accept(sightings, generation)
  }

  /** For a request that changes the machine: the look behind it replaces all earlier answers. */
  change<Result>(request: Request<Result>, signal?: AbortSignal): Promise<Result> {
    return this.changeInOrder([request], signal)[0]
  }

  /** The last of the results waits for that look. */
  changeInOrder<const Sent extends Requests>(requests: Sent, signal?: AbortSignal): Results<Sent> {
    this.expire()
    const watched = this.#watched([])
    const results = [...this.#link.callInOrder([...requests, this.#rideAlong(watched)], signal)]
    const [last, rode] = results.splice(-2) as [Promise<unknown>, Promise<Sightings>]
    const settled = last.then(async (result) => {
      this.noteChange()
      await this.#awaitRideAlong(watched, rode, this.#generation)
      return result
    })
    settled.catch(() => this.expire())
    return [...results, settled] as Results<Sent>
  }

  /** The real path of a workspace, which then rides along so that it stays current. */
  async realRoot(root: string): Promise<string> {
    this.watchList.add(root)
    const known = this.watchList.isSuspect(root) ? undefined : this.memory.entry(root)
    return (known ?? (await this.entry(root))).realPath
  }

  /** Right unless there is a symlink below the nearest folder that has been seen. */
  guessRealPath(path: string): string {
    const folder = this.rules.dirname(path)
    if (folder === path) return path
    const realFolder = this.memory.entry(folder)?.realPath ?? this.guessRealPath(folder)
    return this.rules.join(realFolder, this.rules.basename(path))
  }

  /** Takes what another reply has just shown of a path as the current answer. */
  note(path: string, entry: Entry): void {
    this.#keep(new Map([[path, entry]]), this.#generation)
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

  #unlessHung<Result>(paths: readonly string[], result: Promise<Result>): Promise<Result> {
    return result.catch((error: unknown) => {
      if (error instanceof LinkError && error.code === 'path-hung') this.watchList.suspect(paths)
      throw error
    })
  }

  #question(paths: readonly string[], content: boolean): Request<Sightings> {
    const [withContent, withoutContent] = content ? [paths, []] : [[], paths]
    const request = look({ withContent, withoutContent, maxBytes: HEAD_BYTES })
    const isSuspect = paths.every((path) => this.watchList.isSuspect(path))
    return isSuspect ? { ...request, patienceMs: SUSPECT_PATIENCE_MS } : request
  }

  #watched(except: readonly string[]): string[] {
    const own = new Set(except)
    return this.watchList.paths.filter((path) => !own.has(path))
  }

  #rideAlong(paths: readonly string[]): Request<Sightings> {
    // A watched file's content comes once. After that its version is enough.
    const withContent = paths.filter((path) => this.memory.entry(path) === undefined)
    const withoutContent = paths.filter((path) => this.memory.entry(path) !== undefined)
    return look({ withContent, withoutContent, maxBytes: HEAD_BYTES })
  }

  /** It is a request of its own, so a hung path in it holds nobody up for long, and only once. */
  async #awaitRideAlong(
    paths: readonly string[],
    sightings: Promise<Sightings>,
    generation: number,
  ): Promise<void> {
    const accepted = sightings.then((seen) => this.#accept(seen, generation))
    if (await settlesWithin(accepted, RIDE_ALONG_MS)) return
    this.watchList.suspect(paths)
  }

  #accept(sightings: Sightings, generation: number): Map<string, Entry> {
    const entries = new Map(Array.from(sightings, ([path, seen]) => [path, entryOf(seen)]))
    this.#keep(entries, generation)
    return entries
  }

  #keep(entries: Map<string, Entry>, generation: number): void {
    for (const [path, entry] of entries) {
      this.memory.note(path, entry)
      this.watchList.clear(path)
    }
    if (generation !== this.#generation) return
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
