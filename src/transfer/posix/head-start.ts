import { Readable } from 'node:stream'
import type { Entry } from '../entries.ts'
import type { Parcel } from '../site.ts'
import { nameOf, namesFiles } from './archive.ts'
import { CODECS, type CodecName } from './codecs.ts'
import type { CopyScript } from './script.ts'
import { readArchive } from './tar-reader.ts'
import { MAX_LANE_DOWNLOAD_BYTES as MAX_BYTES, weightOf } from './wire.ts'

/** Some tools drop the fraction from a time, and a kernel's clock for files lags a little. */
const CTIME_ERROR_MS = 1100

/**
 * The first small files of a tree, asked for along with its listing, which saves a round trip.
 * It is only a guess: whatever is wrong with it, the files are then fetched in the usual way.
 */
export class HeadStart {
  readonly #askedAtMs = Date.now()
  readonly #archive: Promise<Buffer | undefined>

  constructor(script: CopyScript, path: string, signal: AbortSignal | undefined) {
    this.#archive = script
      .run({ action: 'sample', args: [path, String(MAX_BYTES)], signal }, undefined, 2 * MAX_BYTES)
      .then(
        (result) => (namesFiles(result) ? undefined : result.stdout),
        () => undefined,
      )
  }

  /** Those of the files that it holds as they were listed, by name. */
  async take(files: Entry[], codec: CodecName, clockAheadMs: number): Promise<Map<string, Parcel>> {
    // A file that changed any later may have been packed before the change and listed after it.
    const settledMs = this.#askedAtMs + clockAheadMs - CTIME_ERROR_MS
    const settled = files.filter(({ ctimeMs }) => ctimeMs < settledMs)
    const wanted = new Map(settled.map((file) => [file.name, file]))
    const parcels = new Map<string, Parcel>()
    const archive = wanted.size > 0 ? await this.#archive : undefined
    if (archive === undefined) return parcels

    const members = readArchive(Readable.from([archive]).compose(CODECS[codec].decoder()))
    let room = MAX_BYTES
    try {
      for await (const { name, kind, size, mtimeSeconds, content } of members) {
        room -= weightOf({ bytes: size, members: 1 })
        if (room < 0 || !Buffer.isBuffer(content)) break
        const entry = wanted.get(nameOf(name))
        const isAsListed = entry?.size === size && Math.floor(entry.mtimeMs / 1000) === mtimeSeconds
        if (isAsListed && kind === '0') parcels.set(entry.name, { entry, content })
      }
    } catch {
      // The archive is cut off at its limit, in the middle of a member.
    }
    return parcels
  }
}
