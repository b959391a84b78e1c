import { posix } from 'node:path'
import { toBytes } from '../bytes.ts'
import type { Changes } from './batches.ts'
import { identicalFiles, mayHideChange, type Pair } from './compare.ts'
import { absolutePathOf, siteOf, type Endpoint } from './endpoint.ts'
import { foldersAbove, sameContent, type Entry, type Problem } from './entries.ts'
import { Excludes } from './excludes.ts'
import { checkSides, checkWritable, hideStateDirs } from './fence.ts'
import { labelOf, outcomeOf, type Outcome } from './report.ts'
import { shownRoot, type Side, type Site } from './site.ts'
import { transfer, type Progress } from './transfer.ts'

export interface CopyOptions {
  excludes?: readonly string[] | undefined
  /** Also delete what the source does not have. */
  delete?: boolean | undefined
  dryRun?: boolean | undefined
  onProgress?: ((progress: Progress) => void) | undefined
  signal?: AbortSignal | undefined
}

export interface CopyResult extends Outcome {
  /** What should have been copied and was not. */
  problems: Problem[]
}

/**
 * Makes `to` a copy of the file or folder `from`, sending only what differs. A file goes into `to`
 * if that is a folder; a folder never does, so that a second run means the same as the first.
 */
export async function copy(
  from: Endpoint,
  to: Endpoint,
  options: CopyOptions = {},
): Promise<CopyResult> {
  let [source, destination] = await scanBoth(from, to, options)
  const route = [shownRoot(source), shownRoot(destination)] as const
  checkWritable(destination.site, destination.tree.root, to.policy)
  checkSides(source, destination)

  let sourceName: string | undefined
  const existing = destination.tree.entries.get('')?.type
  if (source.tree.entries.get('')!.type === 'folder') {
    if (existing && existing !== 'folder') throw new Error(`${route[1]} is not a folder.`)
    hideStateDirs(source.tree, destination.tree)
  } else {
    if (existing && existing !== 'file') throw new Error(`${route[1]} is not a regular file.`)
    sourceName = toBytes(posix.basename(source.tree.root))
    const name = toBytes(posix.basename(destination.tree.root))
    source = seenFromParent(source, name)
    destination = seenFromParent(destination, name)
  }

  const problems = [...source.tree.problems, ...destination.tree.problems]
  // A folder that could not be listed looks empty, which is no reason to empty its copy.
  const mayDelete = Boolean(options.delete) && problems.length === 0
  if (options.delete && !mayDelete) {
    problems.push({ path: route[1], reason: 'nothing was deleted, as the lists are incomplete' })
  }
  const differing = await hiddenChanges(source, destination, sourceName, options.signal)
  const changes = changesFor(source, destination, differing, mayDelete, problems)
  const skipped = options.dryRun
    ? new Map<string, Problem>()
    : await transfer(source, destination, changes, { ...options, sourceName })
  return { ...outcomeOf(...route, changes, skipped), problems: [...problems, ...skipped.values()] }
}

async function scanBoth(from: Endpoint, to: Endpoint, options: CopyOptions): Promise<[Side, Side]> {
  const { signal } = options
  const excludes = new Excludes(options.excludes)
  const [fromSite, toSite] = await Promise.all([siteOf(from, signal), siteOf(to, signal)])
  const fromPath = absolutePathOf(from, fromSite.home)
  const toPath = absolutePathOf(to, toSite.home)
  const leaf = fromPath.split(from.world ? '/' : /[\\/]/).at(-1)!

  const scanSource = async (): Promise<Side> => {
    const isAll = !options.dryRun && !options.excludes?.length
    const willRead = isAll && toSite.isFolder?.(toPath) === false
    const tree = await fromSite.scan(fromPath, { excludes, willRead, signal })
    const type = tree.entries.get('')?.type
    if (type === 'file' || type === 'folder') return { site: fromSite, tree }
    const fault = type ? 'is neither a file nor a folder' : 'does not exist'
    throw new Error(`${fromSite.name}:${fromPath} ${fault}.`)
  }
  const scanDestination = async (isFolder: boolean): Promise<Side> => {
    if (isFolder) checkNotSpilling(from.path, leaf, to.path, toPath, toSite)
    const intoNewFolder = !isFolder && to.path.endsWith('/')
    const path = intoNewFolder ? posix.join(toPath, leaf) : toPath
    const into = isFolder || intoNewFolder ? undefined : leaf
    return { site: toSite, tree: await toSite.scan(path, { excludes, into, signal }) }
  }

  const isFolder = fromSite.isFolder?.(fromPath)
  if (isFolder !== undefined) return Promise.all([scanSource(), scanDestination(isFolder)])
  const source = await scanSource()
  return [source, await scanDestination(source.tree.entries.get('')!.type === 'folder')]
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

/** The source's files that match their copies in size and time, and differ all the same. */
async function hiddenChanges(
  from: Side,
  to: Side,
  sourceName: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Set<string>> {
  const pairs: Pair<Entry>[] = []
  for (const file of from.tree.entries.values()) {
    const twin = to.tree.entries.get(file.name)
    if (file.type !== 'file' || !twin || !sameContent(file, twin)) continue
    // Two lone files may be strangers that one checkout gave the same time.
    if (sourceName) pairs.push([twin, { ...file, name: sourceName }])
    else if (mayHideChange([file, twin], [from.tree, to.tree])) pairs.push([twin, file])
  }
  // What cannot be compared is sent, which then reports what is wrong with it.
  const identical = await identicalFiles([to, from], pairs, signal).catch(() => new Set())
  signal?.throwIfAborted()
  return new Set(pairs.map(([{ name }]) => name).filter((name) => !identical.has(name)))
}

/** A lone file, as the only entry of the folder that holds it. */
function seenFromParent({ site, tree }: Side, name: string): Side {
  const entry = tree.entries.get('')
  const entries = new Map(entry ? [[name, { ...entry, name }]] : [])
  return { site, tree: { ...tree, root: posix.dirname(tree.root), entries } }
}

function changesFor(
  from: Side,
  to: Side,
  differing: Set<string>,
  mayDelete: boolean,
  problems: Problem[],
): Changes {
  const changes: Changes = { send: [], chmod: [], remove: [] }
  const comparesModes = from.site.keepsModes && to.site.keepsModes
  const blocked = new Set<string>()
  for (const entry of from.tree.entries.values()) {
    if (entry.type === 'special') continue
    if (blocked.size > 0 && foldersAbove(entry.name).some((name) => blocked.has(name))) continue
    const existing = to.tree.entries.get(entry.name)
    if (existing === undefined) {
      changes.send.push(entry)
    } else if (sameContent(entry, existing) && !differing.has(entry.name)) {
      // The folder that was named as the destination keeps its own mode.
      const hasMode = comparesModes && entry.type !== 'link' && entry.name !== ''
      if (hasMode && entry.mode !== existing.mode) changes.chmod.push(entry)
    } else if (entry.type !== 'folder' && existing.type !== 'folder') {
      const keepsOwnMode = !from.site.keepsModes && existing.type === 'file'
      changes.send.push(keepsOwnMode ? { ...entry, mode: existing.mode } : entry)
    } else if (mayDelete) {
      changes.remove.push(existing)
      changes.send.push(entry)
    } else {
      blocked.add(entry.name)
      const reason = `the destination has a ${existing.type} there, which only deleting replaces`
      problems.push({ path: labelOf(entry), reason })
    }
  }
  if (!mayDelete) return changes
  for (const entry of to.tree.entries.values()) {
    if (!from.tree.entries.has(entry.name)) changes.remove.push(entry)
  }
  return changes
}
