import { identicalFiles, type Pair } from './compare.ts'
import type { CopyOptions } from './copy.ts'
import { absolutePathOf, siteOf, type Endpoint } from './endpoint.ts'
import { foldersAbove, sameContent, type Entry, type Problem } from './entries.ts'
import { Excludes } from './excludes.ts'
import { checkSides, checkWritable, hideStateDirs } from './fence.ts'
import { outcomeOf, type Outcome } from './report.ts'
import { shownRoot, type Side } from './site.ts'
import { doubtfulFiles, SyncPlan, type Agreement } from './sync-plan.ts'
import { SyncRecord } from './sync-record.ts'
import { transfer } from './transfer.ts'

export interface SyncOptions extends CopyOptions {
  /** 'push' changes only the second folder, and 'pull' only the first. */
  direction?: 'both' | 'push' | 'pull' | undefined
}

export interface SyncResult {
  pushed: Outcome
  pulled: Outcome
  /** Changed on both sides, and left alone on both. */
  conflicts: Problem[]
  /** Deletions not asked for, and changes against the chosen direction. */
  held: Problem[]
  problems: Problem[]
}

/** Carries each side's changes since the last sync over to the other. */
export async function sync(
  first: Endpoint,
  second: Endpoint,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const { direction = 'both', dryRun, signal } = options
  const excludes = new Excludes(options.excludes)
  const writable: Pair<boolean> = [direction !== 'push', direction !== 'pull']
  const scan = async (endpoint: Endpoint, written: boolean): Promise<Side> => {
    const site = await siteOf(endpoint, signal)
    const tree = await site.scan(absolutePathOf(endpoint, site.home), { excludes, signal })
    if (written) checkWritable(site, tree.root, endpoint.policy)
    return { site, tree }
  }
  const sides = await Promise.all([scan(first, writable[0]), scan(second, writable[1])])
  checkRoots(sides, writable)
  hideStateDirs(sides[0].tree, sides[1].tree)

  const record = new SyncRecord(sides)
  // An empty side is a new or unmounted folder far more often than a wish to delete everything.
  const startsAfresh = sides.some(({ tree }) => tree.entries.size <= 1)
  const before: Agreement = startsAfresh ? new Map() : record.read()
  const problems = sides.flatMap(({ tree }) => tree.problems)
  const mayDelete = Boolean(options.delete) && problems.length === 0
  const identical = await identicalFiles(sides, doubtfulFiles(sides, before), signal)
  const plan = new SyncPlan(sides, before, { writable, mayDelete, identical })

  const after = new Agreements(before, plan.agreed)
  if (problems.length === 0) after.forgetVanished(sides, excludes)
  const carry = async (from: 0 | 1, to: 0 | 1): Promise<Outcome> => {
    const changes = plan.changes[to]
    const skipped = dryRun
      ? new Map<string, Problem>()
      : await transfer(sides[from], sides[to], changes, { ...options, guarded: true })
    for (const problem of skipped.values()) problems.push(problem)
    for (const { name } of changes.remove) after.forget(name)
    for (const entry of changes.send) if (!skipped.has(entry.name)) after.sent(entry, from)
    for (const entry of changes.chmod) after.changedMode(entry)
    return outcomeOf(shownRoot(sides[from]), shownRoot(sides[to]), changes, skipped)
  }
  try {
    const pushed = await carry(0, 1)
    const pulled = await carry(1, 0)
    return { pushed, pulled, conflicts: plan.conflicts, held: plan.held, problems }
  } finally {
    if (!dryRun && after.changed) await record.write(after.entries)
  }
}

function checkRoots(sides: Pair<Side>, writable: Pair<boolean>): void {
  checkSides(...sides)
  const types = sides.map(({ tree }) => tree.entries.get('')?.type)
  for (const [index, side] of sides.entries()) {
    const type = types[index]
    if (type === undefined && (!writable[index] || types[1 - index] === undefined)) {
      throw new Error(`${shownRoot(side)} does not exist.`)
    }
    if (type && type !== 'folder') throw new Error(`${shownRoot(side)} is not a folder.`)
  }
}

/** The agreement to store, and whether it differs from the stored one. */
class Agreements {
  readonly entries: Agreement
  changed: boolean = false

  constructor(before: Agreement, agreed: Agreement) {
    this.entries = new Map(before)
    for (const [name, [a, b]] of agreed) {
      const last = before.get(name)
      if (!last || !isAsRecorded(a, last[0]) || !isAsRecorded(b, last[1])) this.#agree([a, b])
    }
  }

  /** The copy's ctime is learnt at the next sync. */
  sent(entry: Entry, from: 0 | 1): void {
    const copy = { ...entry, ctimeMs: 0 }
    this.#agree(from === 0 ? [entry, copy] : [copy, entry])
  }

  changedMode({ name, mode }: Entry): void {
    const pair = this.entries.get(name)!.map((entry) => ({ ...entry, mode, ctimeMs: 0 }))
    this.#agree(pair as Pair<Entry>)
  }

  #agree(pair: Pair<Entry>): void {
    this.entries.set(pair[0].name, pair)
    this.changed = true
  }

  forget(name: string): void {
    this.entries.delete(name)
    this.changed = true
  }

  /** Forgets what both sides have deleted, but not what this run's excludes merely hide. */
  forgetVanished(sides: Pair<Side>, excludes: Excludes): void {
    for (const [name, [{ type }]] of this.entries) {
      if (sides.some(({ tree }) => tree.entries.has(name))) continue
      const hidden = (up: string): boolean => up !== '' && excludes.has(up, true)
      if (!excludes.has(name, type === 'folder') && !foldersAbove(name).some(hidden))
        this.forget(name)
    }
  }
}

function isAsRecorded(entry: Entry, last: Entry): boolean {
  const hasSameCtime = entry.type !== 'file' || entry.ctimeMs === last.ctimeMs
  return hasSameCtime && entry.mode === last.mode && sameContent(entry, last)
}
