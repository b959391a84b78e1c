import { randomUUID } from 'node:crypto'
import { gunzipSync } from 'node:zlib'
import type { Facts } from '../../link/facts.ts'
import type { Policy } from '../../world/policy.ts'
import { toText } from '../../bytes.ts'
import type { World } from '../../world/world.ts'
import { STAGE_PREFIX, type Entry } from '../entries.ts'
import type { Batch, Parcel, ScanOptions, Site, Tree } from '../site.ts'
import { archiveOf, namesOf } from './archive.ts'
import { download } from './download.ts'
import { HeadStart } from './head-start.ts'
import { parseListing } from './listing.ts'
import { CopyScript, type Call } from './script.ts'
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
  #takeHeadStart: ((files: Entry[]) => Promise<Map<string, Parcel>>) | undefined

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

  async scan(path: string, options: ScanOptions): Promise<Tree> {
    const { excludes, into = '', willRead, signal } = options
    const prunes = excludes.plainNames
      .flatMap(({ glob, foldersOnly }) => ['-o', '-name', glob, ...(foldersOnly ? FOLDERS : [])])
      .slice(1)
    const call: Call = { action: 'scan', args: [path, this.#stateDir, into, ...prunes], signal }
    const listing = this.#script.run(call, undefined, MAX_LISTING_BYTES / 8)
    const headStart = willRead ? new HeadStart(this.#script, path, signal) : undefined
    const result = await listing
    if (result.failed) throw this.#script.errorOf(result)
    const arrivedAtMs = Date.now()
    const text = this.#inflate(result.stdout, path)
    const [end, clock] = /\0end (\d+)$/.exec(text.slice(-20)) ?? []
    if (end === undefined) throw this.#script.errorOf(result)
    const { codec, ...tree } = parseListing(text.slice(0, -end.length), excludes, this.name)
    this.#wire.codec = codec
    const problems = result.errors.map((line) => ({ path: tree.root, reason: toText(line) }))
    const wholeSeconds = tree.wholeSeconds || !this.#writesFractions
    const clockAheadMs = Number(clock) * 1000 - arrivedAtMs
    this.#takeHeadStart = headStart && ((files) => headStart.take(files, codec, clockAheadMs))
    return { ...tree, problems, wholeSeconds, clockAheadMs }
  }

  async digest(root: string, files: Entry[], signal?: AbortSignal): Promise<string[]> {
    const names = namesOf(files)
    const call: Call = { action: 'digest', args: [root], signal }
    const result = await this.#script.run(call, names, MIB + 2 * names.length + 80 * files.length)
    const sums = result.stdout?.toString('latin1').match(/(?<=^\\?)[\da-f]{64}(?= [ *]\.\/)/gm)
    if (result.failed || sums?.length !== files.length) throw this.#script.errorOf(result)
    return sums
  }

  read(root: string, files: Entry[], signal?: AbortSignal): AsyncIterable<Parcel> {
    const inHand = this.#takeHeadStart?.(files)
    return download(this.#wire, this.#script, root, files, inHand, signal)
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

  #inflate(listing: Buffer | undefined, path: string): string {
    try {
      return gunzipSync(listing!, { maxOutputLength: MAX_LISTING_BYTES }).toString('latin1')
    } catch (cause) {
      throw new Error(`The file list of ${this.name}:${path} is garbled or too long.`, { cause })
    }
  }
}
