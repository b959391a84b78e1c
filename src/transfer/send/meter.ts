import type { Parcel } from '../site.ts'

export interface CopyProgress {
  bytes: number
  totalBytes: number
  files: number
  totalFiles: number
}

/** Counts parcels as their receiver takes them. */
export class Meter {
  progress: CopyProgress
  readonly #report: ((progress: CopyProgress) => void) | undefined

  constructor(totalFiles: number, totalBytes: number, report?: (progress: CopyProgress) => void) {
    this.progress = { bytes: 0, totalBytes, files: 0, totalFiles }
    this.#report = report
  }

  async *watch(parcels: AsyncIterable<Parcel>): AsyncGenerator<Parcel> {
    for await (const parcel of parcels) {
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
