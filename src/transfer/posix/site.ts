import { gunzipSync } from 'node:zlib'
import { toBytes, toText, type Bytes } from '../../bytes.ts'
import type { Facts } from '../../link/facts.ts'
import type { Policy } from '../../world/policy.ts'
import type { World } from '../../world/world.ts'
import type { Batch, Receipt } from '../commit/batch.ts'
import { totalSize, type TreeEntry } from '../entries.ts'
import type { FoundTree, ListOptions, Parcel, Site, Slice } from '../site.ts'
import { archiveBytes, archiveOf } from './archive.ts'
import { compressing, GZIP } from './codecs.ts'
import { download, explainBreak } from './download.ts'
import { findTestsFor, parseListing } from './listing.ts'
import { CopyScript } from './script.ts'
import { block, commandsOf, entering, inputOf, quote, quoteName } from './shell-line.ts'
import { receiptOf, stepsOf } from './steps.ts'
import { Wire } from './wire.ts'

const MIB = 1024 * 1024
const MAX_LISTING_BYTES = 256 * MIB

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
  #firstListedAtSeconds: number | undefined

  constructor(world: World, facts: Facts, policy?: Policy, signal?: AbortSignal) {
    this.id = world.machine.id
    this.name = world.machine.name
    this.home = facts.home
    this.tempDirs = facts.tempDirs
    this.#writesFractions = facts.system.tools === 'gnu'
    this.#stateDir = facts.stateDir ?? ''
    this.#script = new CopyScript(world, facts.system.tools, policy, signal)
    this.#wire = new Wire(world, this.#script)
  }

  async list(path: string, { skip, into = '' }: ListOptions): Promise<FoundTree> {
    const args = [path, into, this.#stateDir, ...findTestsFor(skip)].map(toBytes).map(quote)
    const input = inputOf([compressing(`list ${args.join(' ')}`, GZIP)])
    const askedAtMs = Date.now()
    const result = await this.#script.run({ steps: 'list' }, input, MAX_LISTING_BYTES / 8)
    if (result.failed) throw this.#script.errorOf(result)
    const answeredAtMs = Date.now()
    const text = this.#inflate(result.stdout, path)
    const [end, endSeconds] = /\0end (\d+)$/.exec(text.slice(-20)) ?? []
    if (end === undefined) throw this.#script.errorOf(result)
    const { abilities, startSeconds, ...tree } = parseListing(text.slice(0, -end.length), this.name)
    const { ctimeMs, mtimeMs } = tree.base.entry
    this.#wire.abilities = abilities
    this.#firstListedAtSeconds ??= startSeconds
    return {
      ...tree,
      problems: result.errors.map((line) => ({ path: tree.root, reason: toText(line) })),
      wholeSeconds: !this.#writesFractions || (ctimeMs % 1000 === 0 && mtimeMs % 1000 === 0),
      clockAheadMs: {
        least: Number(endSeconds) * 1000 - answeredAtMs,
        most: (startSeconds + 1) * 1000 - askedAtMs,
      },
    }
  }

  async digest(root: string, files: (TreeEntry | Slice)[]): Promise<string[]> {
    const calls = files.map((file) =>
      'start' in file
        ? { command: `${sliceCommand(file)} | digest` }
        : { command: 'digest', args: quoteName(file.name) },
    )
    const input = inputOf([entering(root), ...commandsOf(calls)])
    const maxBytes = MIB + 2 * input.length + 80 * files.length
    const result = await this.#script.run({ steps: 'read' }, input, maxBytes)
    const sums = result.stdout?.toString('latin1').match(/(?<=^\\?)[\da-f]{64}(?= [ *](\.\/|-$))/gm)
    if (result.failed || sums?.length !== files.length) throw this.#script.errorOf(result)
    return sums
  }

  read(root: string, files: TreeEntry[], isPacked: boolean = false): AsyncIterable<Parcel> {
    return download(this.#wire, this.#script, root, files, isPacked)
  }

  async *readSlices(root: string, slices: Slice[], isPacked?: boolean): AsyncGenerator<Buffer> {
    const load = { bytes: totalSize(slices), isPacked }
    const source = await this.#wire.download(root, block(slices.map(sliceCommand)), load)
    try {
      yield* source.bytes
      await source.ended
    } catch (error) {
      await explainBreak(source, this.#script, error)
    } finally {
      source.stop()
    }
  }

  async write(batch: Batch, parcels: AsyncIterable<Parcel> | Parcel[]): Promise<Receipt> {
    const steps = stepsOf(batch, {
      hasPerl: this.#wire.abilities.includes('perl'),
      writesFractions: this.#writesFractions,
      listedAtSeconds: this.#firstListedAtSeconds!,
    })
    const archive = archiveOf(batch, parcels, this.#writesFractions)
    const load = { bytes: archiveBytes(batch.bytes, batch.members), isPacked: batch.isPacked }
    const { stdout, ...ending } = await this.#wire.upload(steps, archive, load)
    if (ending.failed) throw this.#script.errorOf(ending)
    const receipt = stdout && receiptOf(stdout)
    if (receipt) return receipt
    throw new Error(`${this.name} sent a garbled report, so which files landed is unknown.`)
  }

  #inflate(listing: Buffer | undefined, path: string): Bytes {
    try {
      return gunzipSync(listing!, { maxOutputLength: MAX_LISTING_BYTES }).toString('latin1')
    } catch (cause) {
      throw new Error(`The file list of ${this.name}:${path} is garbled or too long.`, { cause })
    }
  }
}

const sliceCommand = ({ name, start, size }: Slice): Bytes =>
  `slice ${quoteName(name)} ${start} ${size}`
