import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip, gunzipSync, gzipSync } from 'node:zlib'
import type { Facts } from '../../../link/facts.ts'
import type { Policy } from '../../policy.ts'
import type { World } from '../../world.ts'
import { shownName, STAGE_PREFIX, totalSize, type Entry } from '../entries.ts'
import { UnreadableFiles } from '../site.ts'
import type { Batch, Parcel, ScanOptions, Site, Tree } from '../site.ts'
import { archiveOf, parcelsOf } from './archive.ts'
import { parseListing } from './listing.ts'
import { CopyScript, type Call, type Ending } from './script.ts'
import { stepsOf } from './steps.ts'
import { BrokenArchive } from './tar-reader.ts'

const MIB = 1024 * 1024
const MAX_LISTING_BYTES = 256 * MIB
/** Up to this, the lane's encoding costs less than the round trips that open a channel. */
const MAX_LANE_BYTES = 2 * MIB
/** Archives of small files are mostly padding and text; for large ones gzip would be the brake. */
const MAX_COMPRESSED_MEAN_BYTES = 32 * 1024
const ZLIB = { level: 1, chunkSize: 256 * 1024 }

/** A Linux, macOS or BSD machine, by way of find, tar and mv. */
export class PosixSite implements Site {
  readonly id: string
  readonly name: string
  readonly home: string
  readonly tempDirs: readonly string[]
  readonly keepsModes: boolean = true
  readonly keepsFractionalTimes: boolean
  readonly #stateDir: string
  readonly #script: CopyScript

  constructor(world: World, facts: Facts, policy?: Policy) {
    this.id = world.machine.id
    this.name = world.machine.name
    this.home = facts.home
    this.tempDirs = facts.tempDirs
    this.keepsFractionalTimes = facts.tools === 'gnu'
    this.#stateDir = facts.stateDir ?? ''
    this.#script = new CopyScript(world, facts.tools, policy)
  }

  async scan(path: string, { excludes, into = '', signal }: ScanOptions): Promise<Tree> {
    const prunes = excludes.plainNames
      .flatMap(({ glob, foldersOnly }) => ['-o', '-name', glob, ...(foldersOnly ? FOLDERS : [])])
      .slice(1)
    const call: Call = { action: 'scan', args: [path, this.#stateDir, into, ...prunes], signal }
    const result = await this.#script.run(call, Buffer.alloc(0), MAX_LISTING_BYTES / 8)
    if (result.failed) throw this.#script.errorOf(result)
    const text = this.#inflate(result.stdout, path)
    if (!text.endsWith('end')) throw this.#script.errorOf(result)
    const tree = parseListing(text, excludes, this.name)
    const problems = result.errors.map((line) => ({ path: tree.root, reason: shownName(line) }))
    return { ...tree, problems }
  }

  async digest(root: string, files: Entry[], signal?: AbortSignal): Promise<string[]> {
    const names = namesOf(files)
    const call: Call = { action: 'digest', args: [root], signal }
    const result = await this.#script.run(call, names, MIB + 2 * names.length + 80 * files.length)
    const sums = result.stdout?.toString('latin1').match(/(?<=^\\?)[\da-f]{64}(?= [ *]\.\/)/gm)
    if (result.failed || sums?.length !== files.length) throw this.#script.errorOf(result)
    return sums
  }

  async *read(root: string, files: Entry[], signal?: AbortSignal): AsyncGenerator<Parcel> {
    if (files.length === 0) return
    const { compressed, small } = shapeOf(totalSize(files), files.length)
    const call: Call = { action: 'pack', args: [root, compressed ? 'z' : ''], signal }
    const awaited = new Map(files.map((file) => [file.name, file]))
    const source = await this.#pack(call, namesOf(files), small)
    const explain = async (error: unknown): Promise<never> => {
      source.stop()
      const ending = await source.ended
      if (ending.errors.length > 0) throw this.#script.errorOf(ending)
      if (!(error instanceof BrokenArchive)) throw error
      throw new Error(`${this.name} sent a bad archive: ${error.message}.`, { cause: error })
    }
    const archive = compressed ? source.stdout.compose(createGunzip(ZLIB)) : source.stdout
    try {
      for await (const parcel of explained(parcelsOf(archive, awaited), explain)) {
        if ('sameAs' in parcel || Buffer.isBuffer(parcel.content)) yield parcel
        else yield { ...parcel, content: explained(parcel.content, explain) }
      }
      this.#checkPacked(files, awaited, await source.ended)
    } finally {
      source.stop()
    }
  }

  async write(batch: Batch, parcels: AsyncIterable<Parcel>, signal?: AbortSignal): Promise<void> {
    const { compressed, small } = shapeOf(batch.bytes, batch.members)
    const stage = `${STAGE_PREFIX}${randomUUID()}`
    const args = [batch.root, stage, compressed ? 'z' : '', batch.rootMode?.toString(8) ?? '']
    const call: Call = { action: 'unpack', args, signal }
    const steps = Buffer.from(stepsOf(batch), 'latin1')
    const archive = archiveOf(batch, parcels, this.keepsFractionalTimes)
    let ending: Ending
    if (small) {
      const bytes = await buffer(archive)
      const input = Buffer.concat([steps, compressed ? gzipSync(bytes, ZLIB) : bytes])
      ending = await this.#script.run(call, input, MIB)
    } else {
      ending = await this.#stream(call, steps, archive, compressed)
    }
    if (ending.failed) throw this.#script.errorOf(ending)
  }

  async #pack(call: Call, names: Buffer, small: boolean): Promise<Packing> {
    if (small) {
      const { stdout, ...ending } = await this.#script.run(call, names, 4 * MAX_LANE_BYTES)
      // Without stdout, the files have grown too large for the lane since they were listed.
      if (stdout)
        return { stdout: Readable.from([stdout]), ended: Promise.resolve(ending), stop() {} }
    }
    const script = this.#script.open(call)
    script.stdin.end(names)
    return script
  }

  async #stream(
    call: Call,
    steps: Buffer,
    archive: AsyncIterable<Buffer>,
    compressed: boolean,
  ): Promise<Ending> {
    const { stdin, stdout, ended, stop } = this.#script.open(call)
    stdout.resume()
    stdin.write(steps)
    let sourceFailure: { error: unknown } | undefined
    // A failing source only ends the input: the far side then finds the archive cut, and cleans up.
    async function* untilFailure(): AsyncGenerator<Buffer> {
      try {
        yield* archive
      } catch (error) {
        sourceFailure = { error }
      }
    }
    const sent = compressed
      ? pipeline(untilFailure, createGzip(ZLIB), stdin)
      : pipeline(untilFailure, stdin)
    sent.catch(stop)
    try {
      const ending = await ended
      if (sourceFailure) throw sourceFailure.error
      return ending
    } finally {
      stdin.destroy()
    }
  }

  /** tar names each file that it could not read, or that shrank and was padded. */
  #checkPacked(files: Entry[], missing: Map<string, Entry>, ending: Ending): void {
    const reasons = new Map([...missing.keys()].map((name) => [name, 'could not be read']))
    const asked = new Set(ending.errors.length > 0 ? files.map(({ name }) => name) : [])
    for (const line of ending.errors) {
      const [, name = '', reason = ''] = /^\w+: \.\/(.+?): (.+)$/.exec(line) ?? []
      if (asked.has(name)) reasons.set(name, shownName(reason))
    }
    if (reasons.size > 0 && ending.errors.some((line) => line.includes('./'))) {
      throw new UnreadableFiles(reasons)
    }
    if (reasons.size > 0 || ending.failed) throw this.#script.errorOf(ending)
  }

  #inflate(listing: Buffer | undefined, path: string): string {
    try {
      return gunzipSync(listing!, { maxOutputLength: MAX_LISTING_BYTES }).toString('latin1')
    } catch (cause) {
      throw new Error(`The file list of ${this.name}:${path} is garbled or too long.`, { cause })
    }
  }
}

interface Packing {
  stdout: Readable
  ended: Promise<Ending>
  stop(): void
}

const FOLDERS = ['-type', 'd']

/** A stream that breaks says little; how its program ended says why. */
async function* explained<Item>(
  items: AsyncIterable<Item>,
  explain: (error: unknown) => Promise<never>,
): AsyncGenerator<Item> {
  try {
    yield* items
  } catch (error) {
    await explain(error)
  }
}

function namesOf(files: Entry[]): Buffer {
  return Buffer.from(files.map(({ name }) => `./${name}\0`).join(''), 'latin1')
}

function shapeOf(bytes: number, members: number): { compressed: boolean; small: boolean } {
  return {
    compressed: bytes <= members * MAX_COMPRESSED_MEAN_BYTES,
    small: bytes + 512 * members <= MAX_LANE_BYTES,
  }
}
