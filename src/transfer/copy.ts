import { posix } from 'node:path'
import { acrossDrops, type DropOptions } from './drops.ts'
import { absolutePathOf, sitesOf, type Endpoint } from './endpoint.ts'
import type { Pair, Problem } from './entries.ts'
import { checkWritable } from './fence.ts'
import { excludesOf } from './list/excludes.ts'
import { asLoneFile, listBoth, listTree } from './list/list.ts'
import { checkApart } from './list/overlap.ts'
import { checkDeletions, deletionsAllowed, type DeleteOptions } from './plan/changes.ts'
import { planCopy } from './plan/copy-plan.ts'
import { Tally, type CopyOutcome } from './report.ts'
import { send, type SendOptions } from './send/send.ts'
import { shownRoot, type Site, type Tree } from './site.ts'

export interface CopyOptions extends DeleteOptions, DropOptions {
  excludes?: readonly string[] | undefined
}

export interface CopyResult extends CopyOutcome {
  /** What should have been done and was not. */
  problems: Problem[]
}

/**
 * Makes `to` a copy of the file or folder `from`, sending only what differs. A file goes into `to`
 * if that is a folder; a folder never does, so that a second run means the same as the first.
 */
export function copy(from: Endpoint, to: Endpoint, options: CopyOptions = {}): Promise<CopyResult> {
  const tally = new Tally()
  return acrossDrops(
    options,
    () => sitesOf([from, to], options.signal),
    (sites, attempt) => copyOnce([from, to], sites, { ...options, ...attempt, tally }),
  )
}

async function copyOnce(
  ends: Pair<Endpoint>,
  sites: Pair<Site>,
  options: CopyOptions & SendOptions,
): Promise<CopyResult> {
  const { dryRun = false, tally, signal } = options

  // List.
  const excludes = excludesOf(options.excludes)
  const { trees } = await listBoth((skip) => listEnds(ends, sites, skip), excludes, signal)
  await checkWritable(ends[1], trees[1].root)
  await checkApart(...trees, dryRun)
  const [source, destination] = asFolders(...trees)

  // Plan.
  const problems = trees.flatMap((tree) => tree.problems)
  const mayDelete = deletionsAllowed(options, problems, destination)
  const { changes, obstacles } = await planCopy(source, destination, mayDelete, signal)
  checkDeletions(source, destination, changes, options, problems)

  // Send, and commit each batch.
  const undone = await send(source, destination, changes, options)
  return { ...tally.outcome(trees), problems: [...problems, ...obstacles, ...undone] }
}

async function listEnds(
  [from, to]: Pair<Endpoint>,
  [fromSite, toSite]: Pair<Site>,
  skip: readonly string[],
): Promise<Pair<Tree>> {
  const fromPath = absolutePathOf(from)
  const toPath = absolutePathOf(to)
  const leaf = fromPath.split(from.world ? '/' : /[\\/]/).at(-1)!

  const listSource = async (): Promise<Tree> => {
    const tree = await listTree(fromSite, fromPath, { skip })
    const type = tree.entries.get('')?.type
    if (type === 'file' || type === 'folder') return tree
    const fault = type ? 'is neither a file nor a folder' : 'does not exist'
    throw new Error(`${fromSite.name}:${fromPath} ${fault}.`)
  }
  const listDestination = async (isFolder: boolean): Promise<Tree> => {
    const isInside = to.isContainer || (!isFolder && to.path.endsWith('/'))
    if (isInside) return listTree(toSite, posix.join(toPath, leaf), { skip })
    if (isFolder) checkNotSpilling(from.path, leaf, to.path, toPath, toSite)
    return listTree(toSite, toPath, { skip, into: isFolder ? undefined : leaf })
  }

  const isFolder = fromSite.isFolder?.(fromPath)
  if (isFolder !== undefined) return Promise.all([listSource(), listDestination(isFolder)])
  const source = await listSource()
  return [source, await listDestination(source.entries.get('')!.type === 'folder')]
}

/** Whoever writes `cp app box:` or `cp box:app .` out of habit wants no contents strewn there. */
function checkNotSpilling(from: string, leaf: string, to: string, path: string, site: Site): void {
  const isContainer = /^\.{0,2}\/*$/.test(to) || [site.home, ...site.tempDirs].includes(path)
  if (!isContainer || from.endsWith('/.') || posix.basename(path) === leaf) return
  throw new Error(
    `A folder's destination is the name of its copy. Write ${site.name}:${posix.join(path, leaf)} ` +
      `to copy it there, or end the source with /. to put its contents straight into ${path}.`,
  )
}

function asFolders(from: Tree, to: Tree): Pair<Tree> {
  const [type, existing] = [from, to].map(({ entries }) => entries.get('')?.type)
  if (existing && existing !== type) {
    throw new Error(`${shownRoot(to)} is not a ${type === 'file' ? 'regular file' : 'folder'}.`)
  }
  if (type === 'folder') return [from, to]
  const destination = asLoneFile(to)
  return [asLoneFile(from, destination.loneName), destination]
}
