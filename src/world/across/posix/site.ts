import { randomUUID } from 'node:crypto'
import { gunzipSync } from 'node:zlib'
import type { Facts } from '../../../link/facts.ts'
import type { Policy } from '../../policy.ts'
import type { World } from '../../world.ts'
import { shownName, STAGE_PREFIX, totalSize, type Entry } from '../entries.ts'
import { UnreadableFiles } from '../site.ts'
import type { Batch, Parcel, ScanOptions, Site, Tree } from '../site.ts'
import { archiveOf, parcelsOf } from './archive.ts'
import { BrokenArchive } from './byte-reader.ts'
import { parseListing } from './listing.ts'
import { CopyScript, type Call, type Ending } from './script.ts'
import { stepsOf } from './steps.ts'
import { Wire } from './wire.ts'

const MIB = 1024 * 1024
const MAX_LISTING_BYTES = 256 * MIB
const FOLDERS = ['-type', 'd']

/** A Linux, macOS or BSD machine, by way of find, tar and mv. */
export class PosixSite implements Site {
  readonly id: string
  readonly name: string
  readonly home: string
  readonly tempDirs: readonly string[]
  readonly keepsModes: boolean = true
  readonly #writesFractions: boolean
  readonly #stateDir: string
  readonly #script: CopyScript
  readonly #wire: Wire

  constructor(world: World, facts: Facts, policy?: Policy) {
    this.id = world.machine.id
    this.name = world.machine.name
    this.home = facts.home
    this.tempDirs = facts.tempDirs
    this.#writesFractions = facts.tools === 'gnu'
    this.#stateDir = facts.stateDir ?? ''
    this.#script = new CopyScript(world, facts.tools, policy)
    this.#wire = new Wire(world, this.#script)
  }

  async scan(path: string, { excludes, into = '', signal }: ScanOptions): Promise<Tree> {
    const prunes = excludes.plainNames
      .flatMap(({ glob, foldersOnly }) => ['-o', '-name', glob, ...(foldersOnly ? FOLDERS : [])])
      .slice(1)
    const call: Call = { action: 'scan', args: [path, this.#stateDir, into, ...prunes], signal }
    const result = await this.#script.run(call, Buffer.alloc(0), MAX_LISTING_BYTES / 8)
    if (result.failed) throw this.#script.errorOf(result)
    const arrivedAtMs = Date.now()
    const text = this.#inflate(result.stdout, path)
    const [end, clock] = /\0end (\d+)$/.exec(text.slice(-20)) ?? []
    if (end === undefined) throw this.#script.errorOf(result)
    const { codec, ...tree } = parseListing(text.slice(0, -end.length), excludes, this.name)
    this.#wire.codec = codec
    const problems = result.errors.map((line) => ({ path: tree.root, reason: shownName(line) }))
    const wholeSeconds = tree.wholeSeconds || !this.#writesFractions
    return { ...tree, problems, wholeSeconds, clockAheadMs: Number(clock) * 1000 - arrivedAtMs }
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
    const awaited = new Map(files.map((file) => [file.name, file]))
    const load = { bytes: totalSize(files), members: files.length }
    const source = await this.#wire.download(
      { action: 'pack', args: [root], signal },
      namesOf(files),
      load,
    )
    const explain = async (error: unknown): Promise<never> => {
      source.stop()
      const ending = await source.ended
      if (ending.errors.length > 0) throw this.#script.errorOf(ending)
      if (!(error instanceof BrokenArchive)) throw error
      throw new Error(`${this.name} sent a bad archive: ${error.message}.`, { cause: error })
    }
    try {
      for await (const parcel of explained(parcelsOf(source.bytes, awaited), explain)) {
        if ('sameAs' in parcel || Buffer.isBuffer(parcel.content)) yield parcel
        else yield { ...parcel, content: explained(parcel.content, explain) }
      }
      this.#checkPacked(files, awaited, await source.ended)
    } finally {
      source.stop()
    }
  }

  async write(batch: Batch, parcels: AsyncIterable<Parcel>, signal?: AbortSignal): Promise<void> {
    const args = [batch.root, `${STAGE_PREFIX}${randomUUID()}`, batch.rootMode?.toString(8) ?? '']
    const steps = Buffer.from(stepsOf(batch), 'latin1')
    const archive = archiveOf(batch, parcels, this.#writesFractions)
    const ending = await this.#wire.upload(
      { action: 'unpack', args, signal },
      steps,
      archive,
      batch,
    )
    if (ending.failed) throw this.#script.errorOf(ending)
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
