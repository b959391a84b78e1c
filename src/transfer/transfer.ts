import { toText } from '../bytes.ts'
import { BatchPlanner, slicesOf, type Changes } from './batches.ts'
import { outwaitFreshFiles } from './compare.ts'
import { totalSize, type Entry, type Problem } from './entries.ts'
import { UnreadableFiles, type Parcel, type Side } from './site.ts'

export interface Progress {
  bytes: number
  totalBytes: number
  files: number
  totalFiles: number
}

export interface TransferOptions {
  /** Keep a file, and fail, if it changed at the destination since the scan. */
  guarded?: boolean
  /** When a lone file is copied, its name at the source. */
  sourceName?: string | undefined
  onProgress?: ((progress: Progress) => void) | undefined
  signal?: AbortSignal | undefined
}

/** Carries out changes, batch by batch. Returns, by name, the files that could not be read. */
export async function transfer(
  from: Side,
  to: Side,
  changes: Changes,
  options: TransferOptions,
): Promise<Map<string, Problem>> {
  const { sourceName, signal } = options
  const skipped = new Map<string, Problem>()
  if (changes.send.length + changes.chmod.length + changes.remove.length === 0) return skipped
  await outwaitFreshFiles(from.tree, to.tree, changes.send, signal)

  const files = changes.send.filter(({ type }) => type === 'file')
  const meter = new Meter(files, options.onProgress)
  const planner = new BatchPlanner(from.tree, to.tree, changes, options.guarded ?? false)
  const slices = slicesOf(changes.send)
  for (let index = 0; index < slices.length;) {
    const slice = slices[index]!.filter(({ name }) => !skipped.has(name))
    const batch = planner.batchOf(slice, index === 0, index === slices.length - 1)
    const atSource = batch.files.map((file) => (sourceName ? { ...file, name: sourceName } : file))
    const parcels = from.site.read(from.tree.root, atSource, signal)
    const before = { ...meter.progress }
    try {
      await to.site.write(batch, meter.watch(parcels, sourceName && batch.files[0]?.name), signal)
      index++
    } catch (error) {
      if (!(error instanceof UnreadableFiles)) throw error
      // Nothing of this batch has landed; send it again without them.
      for (const [name, reason] of error.reasons) {
        const problem = { path: `${from.tree.root}/${toText(name)}`, reason }
        if (sourceName) throw new Error(`${from.site.name}:${problem.path}: ${reason}`)
        skipped.set(name, problem)
      }
      meter.progress = before
    }
  }
  return skipped
}

class Meter {
  progress: Progress
  readonly #report: ((progress: Progress) => void) | undefined

  constructor(files: Entry[], report: ((progress: Progress) => void) | undefined) {
    this.progress = { bytes: 0, totalBytes: totalSize(files), files: 0, totalFiles: files.length }
    this.#report = report
  }

  async *watch(parcels: AsyncIterable<Parcel>, newName?: string): AsyncGenerator<Parcel> {
    for await (let parcel of parcels) {
      if (newName) parcel = { ...parcel, entry: { ...parcel.entry, name: newName } }
      if ('sameAs' in parcel || Buffer.isBuffer(parcel.content)) {
        yield parcel
        this.progress.bytes += parcel.entry.size
      } else {
        yield { ...parcel, content: this.#count(parcel.content) }
      }
      this.progress.files++
      this.#report?.(this.progress)
    }
  }

  async *#count(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      yield chunk
      this.progress.bytes += chunk.length
      this.#report?.(this.progress)
    }
  }
}
