import type { CopyOptions } from './copy.ts'
import { acrossDrops, type Attempt } from './drops.ts'
import { absolutePathOf, sitesOf, type Endpoint } from './endpoint.ts'
import type { Pair, Problem } from './entries.ts'
import { checkWritable } from './fence.ts'
import { realHubPath } from './hub/paths.ts'
import { excludesOf, type Excludes } from './list/excludes.ts'
import { withGitIgnores } from './list/git-ignores.ts'
import { listBoth, listTree, type ListedPair } from './list/list.ts'
import { checkApart } from './list/overlap.ts'
import { checkDeletions, deletionsAllowed } from './plan/changes.ts'
import { identicalFiles } from './plan/compare.ts'
import { doubtfulFiles, SyncPlan } from './plan/sync-plan.ts'
import { SyncRecord, type RecordedEntry } from './plan/sync-record.ts'
import { labelOf, Tally, type CopyOutcome } from './report.ts'
import { send, type Landed } from './send/send.ts'
import { shownRoot, type Site, type Tree } from './site.ts'

export interface SyncOptions extends CopyOptions {
  /** 'push' changes only the second folder, and 'pull' only the first. */
  direction?: 'both' | 'push' | 'pull' | undefined
  /** Also carry `.git` and what .gitignore files ignore. */
  noIgnore?: boolean | undefined
}

export interface SyncResult {
  pushed: CopyOutcome
  pulled: CopyOutcome
  /** Changed on both sides, and left alone on both. */
  conflicts: Problem[]
  /** Deletions not asked for, and changes against the chosen direction. */
  held: Problem[]
  /** What was left out for git's sake. */
  ignored: string[]
  problems: Problem[]
}

/** Carries each side's changes since the last sync over to the other. */
export function sync(
  first: Endpoint,
  second: Endpoint,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const tallies: Pair<Tally> = [new Tally(), new Tally()]
  return acrossDrops(
    options,
    () => sitesOf([first, second], options.signal),
    (sites, attempt) => syncOnce([first, second], sites, tallies, { ...options, ...attempt }),
  )
}

async function syncOnce(
  ends: Pair<Endpoint>,
  sites: Pair<Site>,
  tallies: Pair<Tally>,
  options: SyncOptions & Attempt,
): Promise<SyncResult> {
  const { direction = 'both', dryRun = false, force = false, signal } = options
  const writable: Pair<boolean> = [direction !== 'push', direction !== 'pull']

  // List.
  const excludes = excludesOf(options.excludes)
  const listed = await listFolders(ends, sites, excludes, options)
  const { trees, hides } = listed
  await checkRoots(ends, trees, writable, dryRun)

  // Plan.
  const problems = trees.flatMap((tree) => tree.problems)
  const mayDelete = deletionsAllowed(options, problems, trees[1])
  const record = new SyncRecord(trees)
  // An empty side is a new or unmounted folder far more often than a wish to delete everything.
  const startsAfresh = trees.some(({ entries }) => entries.size <= (mayDelete && force ? 0 : 1))
  for (const [name, [{ type }]] of record.entries) {
    const isThere = (): boolean =>
      trees.some(({ entries }) => entries.has(name)) || hides(name, type === 'folder')
    if (startsAfresh || (problems.length === 0 && !isThere())) record.forget(name)
  }
  const identical = await identicalFiles(trees, doubtfulFiles(trees, record.entries), signal)
  const plan = new SyncPlan(trees, record.entries, { writable, mayDelete, force, identical })
  checkDeletions(trees[0], trees[1], plan.changes[1], options, problems)
  checkDeletions(trees[1], trees[0], plan.changes[0], options, problems)
  for (const pair of plan.agreed) record.agree(pair[0].name, pair)

  // Send, commit each batch, and record what has landed.
  const carry = async (from: 0 | 1, to: 0 | 1): Promise<CopyOutcome> => {
    const undone = await send(trees[from], trees[to], plan.changes[to], {
      ...options,
      isShared: true,
      tally: tallies[from],
      onLanded: (landed) => noteLanded(record, landed, from),
    })
    for (const problem of undone) problems.push(problem)
    return tallies[from].outcome([trees[from], trees[to]])
  }
  try {
    const [pushed, pulled] = [await carry(0, 1), await carry(1, 0)]
    const { conflicts, held } = plan
    return { pushed, pulled, conflicts, held, ignored: await ignoredIn(listed, excludes), problems }
  } finally {
    if (!dryRun) await record.save()
  }
}

function noteLanded(
  record: SyncRecord,
  { send, copies, chmod, remove }: Landed,
  from: 0 | 1,
): void {
  for (const [index, original] of send.entries()) {
    const copy = copies[index]!
    record.agree(original.name, from === 0 ? [original, copy] : [copy, original])
  }
  for (const { name } of remove) record.forget(name)
  for (const { name, mode } of chmod) {
    const pair = record.entries.get(name)!.map((entry) => ({ ...entry, mode, ctimeMs: 0 }))
    record.agree(name, pair as Pair<RecordedEntry>)
  }
}

async function listFolders(
  ends: Pair<Endpoint>,
  sites: Pair<Site>,
  excludes: Excludes,
  { noIgnore, signal }: SyncOptions,
): Promise<ListedPair> {
  const list = (index: 0 | 1, skip: readonly string[]): Promise<Tree> =>
    listTree(sites[index], absolutePathOf(ends[index]), { skip })
  const local = ends.find(({ world }) => world === undefined)
  const hubRoot = local && realHubPath(absolutePathOf(local))
  return listBoth(
    (skip) => Promise.all([list(0, skip), list(1, skip)]),
    noIgnore ? excludes : withGitIgnores(excludes, hubRoot, signal),
    signal,
  )
}

async function checkRoots(
  ends: Pair<Endpoint>,
  trees: Pair<Tree>,
  writable: Pair<boolean>,
  dryRun: boolean,
): Promise<void> {
  const types = trees.map(({ entries }) => entries.get('')?.type)
  for (const [index, tree] of trees.entries()) {
    const type = types[index]
    if (type === undefined && (!writable[index] || types[1 - index] === undefined)) {
      throw new Error(`${shownRoot(tree)} does not exist.`)
    }
    if (type && type !== 'folder') throw new Error(`${shownRoot(tree)} is not a folder.`)
    if (writable[index]) await checkWritable(ends[index]!, tree.root)
  }
  await (writable[1] ? checkApart(...trees, dryRun) : checkApart(trees[1], trees[0], dryRun))
}

async function ignoredIn({ trees, hides }: ListedPair, excludes: Excludes): Promise<string[]> {
  const isExcluded = await excludes.rulesFor(trees)
  const ignored = trees
    .flatMap(({ leftOut }) => leftOut)
    .filter(
      ({ name, type }) => hides(name, type === 'folder') && !isExcluded(name, type === 'folder'),
    )
  return [...new Set(ignored.map(labelOf))].sort()
}
