import { posix } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { deflateRawSync } from 'node:zlib'
import { toText, type Bytes } from '../../bytes.ts'
import type { Receipt } from '../commit/batch.ts'
import { CommitRules, type RuledBatch } from '../commit/rules.ts'
import { isDrop, type Attempt } from '../drops.ts'
import { isFile, totalSize, type Problem, type TreeEntry } from '../entries.ts'
import type { TreeChanges } from '../plan/changes.ts'
import { outwaitFreshFiles } from '../plan/compare.ts'
import type { Tally } from '../report.ts'
import { onDisk, problemAt, takeStep, UnreadableFiles, type Parcel, type Tree } from '../site.ts'
import { batchesOf, type Load } from './batches.ts'
import { Meter } from './meter.ts'
import { findHeld, readTails, type HeldBytes } from './tails.ts'

/** Below this, compressing in vain costs less than finding out. */
const MIN_SAMPLED_BYTES = 16 * 1024 * 1024
const SAMPLE_BYTES = 16 * 1024

export interface SendOptions extends Attempt {
  dryRun?: boolean | undefined
  /** Whether the destination has work of its own, as in a sync: see CommitRules. */
  isShared?: boolean
  tally: Tally
  /** Called as each batch lands. */
  onLanded?: (landed: Landed) => void
}

/** The changes that one batch has made. `send` has the files as they were read. */
export interface Landed extends TreeChanges {
  /** What now lies at the destination for each of `send`. */
  copies: TreeEntry[]
}

/** Carries out changes, batch by batch, and tells what it could not do. */
export async function send(
  from: Tree,
  to: Tree,
  changes: TreeChanges,
  options: SendOptions,
): Promise<Problem[]> {
  const { dryRun, tally, followsDrop, signal } = options
  if (dryRun || changes.send.length + changes.chmod.length + changes.remove.length === 0) {
    tally.add(changes, totalSize(changes.send))
    return []
  }
  await outwaitFreshFiles(from, to, changes.send, signal)
  const held = await findHeld(from, to, changes.send.filter(isFile), signal)
  const sender = new Sender(from, to, changes, held, options)
  const loadOf = ({ name, size }: TreeEntry): Load => {
    const tail = held.tails.get(name)
    return { bytes: tail?.size ?? size, goesAlone: tail?.followsPart ?? false }
  }
  for (const { slice, isLast } of batchesOf(changes.send, loadOf, followsDrop)) {
    await sender.deliver(slice, isLast)
  }
  return sender.problems
}

class Sender {
  readonly problems: Problem[] = []
  readonly #from: Tree
  readonly #to: Tree
  readonly #changes: TreeChanges
  readonly #held: HeldBytes
  readonly #options: SendOptions
  readonly #rules: CommitRules
  readonly #meter: Meter
  #removedCount = 0

  constructor(from: Tree, to: Tree, changes: TreeChanges, held: HeldBytes, options: SendOptions) {
    this.#from = from
    this.#to = to
    this.#changes = changes
    this.#held = held
    this.#options = options
    this.#rules = new CommitRules(from, to, changes, options.isShared ?? false)
    const loads = changes.send.filter(isFile).map((file) => held.tails.get(file.name) ?? file)
    this.#meter = new Meter(loads.length, totalSize(loads), options.onProgress)
  }

  async deliver(slice: TreeEntry[], isLast: boolean): Promise<void> {
    const { site, root } = this.#to
    const mayDelete = this.problems.length === 0
    const ruled = this.#rules.batchOf(slice, this.#held, { isLast, mayDelete })
    const files = slice.filter(isFile)
    const isPacked = await this.#isPacked(files)
    const sizesRead = new Map<Bytes, number>()
    const parcels = this.#meter.watch(this.#parcelsOf(files, ruled, isPacked, sizesRead))
    const progress = { ...this.#meter.progress }
    let receipt: Receipt
    try {
      receipt = await site.write({ ...ruled.batch, isPacked }, parcels)
    } catch (error) {
      if (ruled.part !== undefined) await this.#leavePart(ruled.part, error)
      if (!(error instanceof UnreadableFiles)) throw error
      // Nothing of this batch has landed, so it goes again without them.
      this.#meter.progress = progress
      return this.deliver(this.#without(slice, error), isLast)
    }
    this.#note(slice, ruled, receipt, sizesRead, isLast ? this.#changes.chmod : [])
    if (isLast && !mayDelete && this.#removedCount < this.#changes.remove.length) {
      this.problems.push({ path: root, reason: 'deletions wait until all else has been copied' })
    }
  }

  async #leavePart(name: Bytes, error: unknown): Promise<void> {
    const { site, root } = this.#to
    if (this.#options.signal?.aborted) {
      this.#options.onPartLeft?.(`${site.name}:${posix.join(root, toText(name))}`)
    } else if (!isDrop(error)) {
      // After a fault such as a full disk, it would only be in the way.
      await takeStep(site, root, { do: 'discard', name }).catch(() => undefined)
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
      const tail = this.#held.tails.get(entry.name)
      return tail ? { entry, tail } : []
    })
    for await (const parcel of readTails(from, grown, isPacked)) {
      yield { ...parcel, entry: { ...parcel.entry, name: stagedName(parcel.entry.name) } }
    }
    const whole = files.filter(({ name }) => !this.#held.tails.has(name))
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
    if (from.loneName && !this.#held.tails.has(slice[0]!.name)) {
      const { path, reason } = problemAt(from, '', [...error.reasons.values()][0]!)
      throw new Error(`${from.site.name}:${path}: ${reason}`, { cause: error })
    }
    return slice.filter(({ name }) => {
      const reason = error.reasons.get(name)
      if (reason === undefined || this.#held.tails.delete(name)) return true
      this.problems.push(problemAt(from, name, reason))
      return false
    })
  }

  #note(
    slice: TreeEntry[],
    { removed, movedWith }: RuledBatch,
    { refused, rewritten }: Receipt,
    sizesRead: Map<Bytes, number>,
    chmod: TreeEntry[],
  ): void {
    for (const [name, reason] of refused) this.problems.push(problemAt(this.#to, name, reason))
    const remove = removed.filter(({ name }) => !refused.has(name))
    const landed: Landed = { send: [], copies: [], chmod, remove }
    let bytes = 0
    for (const listed of slice) {
      const { name } = listed
      if (refused.has(movedWith(name))) continue
      // A file may have grown since it was listed. Its old time shows the next run that it changed.
      const size = sizesRead.get(name) ?? listed.size
      const original = size === listed.size ? listed : { ...listed, size }
      const mtimeMs = rewritten.get(name)
      const kept = mtimeMs !== undefined && { mtimeMs, mode: this.#to.entries.get(name)!.mode }
      landed.send.push(original)
      landed.copies.push({ ...original, ...kept, ctimeMs: 0 })
      const tail = this.#held.tails.get(name)
      bytes += tail && !tail.followsPart ? tail.size : size
    }
    this.#removedCount += remove.length
    this.#options.tally.add(landed, bytes)
    this.#options.onLanded?.(landed)
  }

  /** Whether a sample of the largest file shows that compressing the batch would be in vain. */
  async #isPacked(files: TreeEntry[]): Promise<boolean> {
    const loads = files.map((file) => this.#held.tails.get(file.name) ?? file)
    const large = loads.filter(({ size }) => size >= MIN_SAMPLED_BYTES)
    if (totalSize(large) <= totalSize(loads) * 0.9) return false
    const { name, size } = large.reduce((a, b) => (a.size > b.size ? a : b))
    const slice = onDisk(this.#from, { name, start: Math.floor(size / 2), size: SAMPLE_BYTES })
    const sample = await buffer(this.#from.site.readSlices(this.#from.root, [slice]))
    return deflateRawSync(sample).length > sample.length * 0.95
  }
}
