import { buffer } from 'node:stream/consumers'
import { deflateRawSync } from 'node:zlib'
import type { Bytes } from '../../bytes.ts'
import type { Receipt } from '../commit/batch.ts'
import { CommitRules, type RuledBatch } from '../commit/rules.ts'
import { byName, isFile, totalSize, type Problem, type TreeEntry } from '../entries.ts'
import { noChanges, type TreeChanges } from '../plan/changes.ts'
import { outwaitFreshFiles } from '../plan/compare.ts'
import { onDisk, problemAt, UnreadableFiles, type Parcel, type Tree } from '../site.ts'
import { Meter, type CopyProgress } from './meter.ts'
import { findTails, readTails, type Tail } from './tails.ts'

/** An interrupted copy keeps every batch that it finished. */
const MAX_BATCH_BYTES = 256 * 1024 * 1024
const MAX_BATCH_ENTRIES = 20_000
/** Below this, compressing in vain costs less than finding out. */
const MIN_SAMPLED_BYTES = 16 * 1024 * 1024
const SAMPLE_BYTES = 16 * 1024

export interface SendOptions {
  dryRun?: boolean | undefined
  /** Whether the destination has work of its own, as in a sync: see CommitRules. */
  isShared?: boolean
  /** Called as each batch lands, with what was read and what now lies at the destination. */
  onLanded?: (original: TreeEntry, copy: TreeEntry) => void
  onProgress?: ((progress: CopyProgress) => void) | undefined
  signal?: AbortSignal | undefined
}

/** What became of the changes. */
export interface Delivery {
  done: TreeChanges
  /** Of the files that landed, without what their copies held already. */
  bytes: number
  problems: Problem[]
}

/** Carries out changes, batch by batch. */
export async function send(
  from: Tree,
  to: Tree,
  changes: TreeChanges,
  options: SendOptions,
): Promise<Delivery> {
  if (options.dryRun || changes.send.length + changes.chmod.length + changes.remove.length === 0) {
    return { done: changes, bytes: totalSize(changes.send), problems: [] }
  }
  await outwaitFreshFiles(from, to, changes.send, options.signal)
  const tails = await findTails(from, to, changes.send)
  const sender = new Sender(from, to, changes, tails, options)
  const slices = slicesOf(changes.send, tails)
  for (const [index, slice] of slices.entries()) {
    await sender.deliver(slice, index === slices.length - 1)
  }
  return sender.delivery
}

class Sender {
  readonly delivery: Delivery = { done: noChanges(), bytes: 0, problems: [] }
  readonly #from: Tree
  readonly #to: Tree
  readonly #changes: TreeChanges
  readonly #tails: Map<Bytes, Tail>
  readonly #onLanded: SendOptions['onLanded']
  readonly #rules: CommitRules
  readonly #meter: Meter

  constructor(
    from: Tree,
    to: Tree,
    changes: TreeChanges,
    tails: Map<Bytes, Tail>,
    options: SendOptions,
  ) {
    this.#from = from
    this.#to = to
    this.#changes = changes
    this.#tails = tails
    this.#onLanded = options.onLanded
    this.#rules = new CommitRules(from, to, changes, options.isShared ?? false)
    const loads = changes.send.filter(isFile).map((file) => tails.get(file.name) ?? file)
    this.#meter = new Meter(loads.length, totalSize(loads), options.onProgress)
  }

  async deliver(slice: TreeEntry[], isLast: boolean): Promise<void> {
    const { problems, done } = this.delivery
    const mayDelete = problems.length === 0
    const ruled = this.#rules.batchOf(slice, this.#tails, { isLast, mayDelete })
    const files = slice.filter(isFile)
    const isPacked = await this.#isPacked(files)
    const sizesRead = new Map<Bytes, number>()
    const parcels = this.#meter.watch(this.#parcelsOf(files, ruled, isPacked, sizesRead))
    const progress = { ...this.#meter.progress }
    let receipt: Receipt
    try {
      receipt = await this.#to.site.write({ ...ruled.batch, isPacked }, parcels)
    } catch (error) {
      if (!(error instanceof UnreadableFiles)) throw error
      // Nothing of this batch has landed, so it goes again without them.
      this.#meter.progress = progress
      return this.deliver(this.#without(slice, error), isLast)
    }
    this.#note(slice, ruled, receipt, sizesRead)
    if (!isLast) return
    done.chmod = this.#changes.chmod
    if (!mayDelete && done.remove.length < this.#changes.remove.length) {
      problems.push({
        path: this.#to.root,
        reason: 'deletions wait until all else has been copied',
      })
    }
  }

  /** The files, under the names at which they are staged. */
  async *#parcelsOf(
    files: TreeEntry[],
    { stagedName }: RuledBatch,
    isPacked: boolean,
    sizesRead: Map<Bytes, number>,
  ): AsyncGenerator<Parcel> {
    const from = this.#from
    const grown = files.flatMap((entry) => {
      const tail = this.#tails.get(entry.name)
      return tail ? { entry, tail } : []
    })
    for await (const parcel of readTails(from, grown, isPacked)) {
      yield { ...parcel, entry: { ...parcel.entry, name: stagedName(parcel.entry.name) } }
    }
    const whole = files.filter(({ name }) => !this.#tails.has(name))
    const named = whole.map((file) => onDisk(from, file))
    for await (const parcel of from.site.read(from.root, named, isPacked)) {
      const { name } = from.loneName ? whole[0]! : parcel.entry
      sizesRead.set(name, parcel.entry.size)
      const entry = { ...parcel.entry, name: stagedName(name) }
      yield 'sameAs' in parcel ? { entry, sameAs: stagedName(parcel.sameAs) } : { ...parcel, entry }
    }
  }

  /** A file whose tail could not be read stays, and goes whole. */
  #without(slice: TreeEntry[], error: UnreadableFiles): TreeEntry[] {
    const from = this.#from
    if (from.loneName && !this.#tails.has(slice[0]!.name)) {
      const { path, reason } = problemAt(from, '', [...error.reasons.values()][0]!)
      throw new Error(`${from.site.name}:${path}: ${reason}`, { cause: error })
    }
    return slice.filter(({ name }) => {
      const reason = error.reasons.get(name)
      if (reason === undefined || this.#tails.delete(name)) return true
      this.delivery.problems.push(problemAt(from, name, reason))
      return false
    })
  }

  #note(
    slice: TreeEntry[],
    { removed, movedWith }: RuledBatch,
    { refused, rewritten }: Receipt,
    sizesRead: Map<Bytes, number>,
  ): void {
    const { done, problems } = this.delivery
    for (const [name, reason] of refused) problems.push(problemAt(this.#to, name, reason))
    for (const entry of removed) if (!refused.has(entry.name)) done.remove.push(entry)
    for (const listed of slice) {
      const { name } = listed
      if (refused.has(movedWith(name))) continue
      // A file may have grown since it was listed. Its old time shows the next run that it changed.
      const size = sizesRead.get(name) ?? listed.size
      const original = size === listed.size ? listed : { ...listed, size }
      const mtimeMs = rewritten.get(name)
      const kept = mtimeMs !== undefined && { mtimeMs, mode: this.#to.entries.get(name)!.mode }
      this.#onLanded?.(original, { ...original, ...kept, ctimeMs: 0 })
      done.send.push(original)
      this.delivery.bytes += (this.#tails.get(name) ?? original).size
    }
  }

  /** Whether a sample of the largest file shows that compressing the batch would be in vain. */
  async #isPacked(files: TreeEntry[]): Promise<boolean> {
    const loads = files.map((file) => this.#tails.get(file.name) ?? file)
    const large = loads.filter(({ size }) => size >= MIN_SAMPLED_BYTES)
    if (totalSize(large) <= totalSize(loads) * 0.9) return false
    const { name, size } = large.reduce((a, b) => (a.size > b.size ? a : b))
    const slice = onDisk(this.#from, { name, start: Math.floor(size / 2), size: SAMPLE_BYTES })
    const sample = await buffer(this.#from.site.readSlices(this.#from.root, [slice]))
    return deflateRawSync(sample).length > sample.length * 0.95
  }
}

/** In order of name, so that a folder never follows its contents. */
function slicesOf(entries: TreeEntry[], tails: Map<Bytes, Tail>): TreeEntry[][] {
  const slices: TreeEntry[][] = [[]]
  let bytes = 0
  for (const entry of entries.toSorted(byName)) {
    const { size } = tails.get(entry.name) ?? entry
    const count = slices.at(-1)!.length
    if (count > 0 && (count >= MAX_BATCH_ENTRIES || bytes + size > MAX_BATCH_BYTES)) {
      slices.push([])
      bytes = 0
    }
    slices.at(-1)!.push(entry)
    bytes += size
  }
  return slices
}
