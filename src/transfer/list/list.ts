import { posix } from 'node:path'
import { toBytes, type Bytes } from '../../bytes.ts'
import { parseIgnoreFile } from '../../glob/rules.ts'
import { paced, type Work } from '../../pace.ts'
import { foldersAbove, parentOf, type Pair } from '../entries.ts'
import { checkNotState, hideStateDirs } from '../fence.ts'
import type { ListOptions, Site, Tree } from '../site.ts'
import type { Excludes, LeavesOut } from './excludes.ts'

export interface ListedPair {
  trees: Pair<Tree>
  /** Whether the rules leave out a name, or a folder above it. */
  hides(this: void, name: Bytes, isFolder: boolean): boolean
}

export async function listTree(site: Site, path: string, options: ListOptions): Promise<Tree> {
  const tree = { ...(await site.list(path, options)), site }
  checkNotState(site.name, tree.root, tree.stateDir)
  return tree
}

/** A tree that is one file, or none yet, as the folder above it with that one entry. */
export function asLoneFile(tree: Tree, copyName?: Bytes): Tree {
  const loneName = toBytes(posix.basename(tree.root))
  const [entry, name] = [tree.entries.get(''), copyName ?? loneName]
  const entries = new Map(entry ? [[name, { ...entry, name }]] : [])
  return { ...tree, root: posix.dirname(tree.root), entries, loneName }
}

/**
 * Both ends of a copy, less what is excluded. The sites are told which folders to skip before the
 * rules are known in full, so they are asked again if they skipped one that a rule lets back in.
 */
export async function listBoth(
  list: (skip: readonly string[]) => Promise<Pair<Tree>>,
  excludes: Excludes,
  signal: AbortSignal = new AbortController().signal,
): Promise<ListedPair> {
  for (let skip = excludes.likely; ;) {
    const trees = await list(skip)
    const leavesOut = await excludes.rulesFor(trees)
    const hides = (name: Bytes, isFolder: boolean): boolean =>
      Boolean(leavesOut(name, isFolder)) ||
      foldersAbove(name).some((folder) => folder !== '' && leavesOut(folder, true))
    const missed = trees.flatMap(({ leftOut }) => leftOut).filter(({ name }) => !hides(name, true))
    if (missed.length === 0) {
      for (const tree of trees) await paced(leaveOut(tree, leavesOut), signal)
      hideStateDirs(trees)
      return { trees, hides }
    }
    if (skip.length === 0) throw new Error('A file list lacks folders, so nothing was copied.')
    const sparing = await paced(patternsSparing(skip, missed), signal)
    skip = sparing.length < skip.length ? sparing : []
  }
}

function* leaveOut({ entries, leftOut }: Tree, leavesOut: LeavesOut): Work<void> {
  for (const entry of entries.values()) {
    const { name, type } = entry
    if (name === '') continue
    const isBelowOne = !entries.has(parentOf(name))
    if (!isBelowOne && !leavesOut(name, type === 'folder')) continue
    entries.delete(name)
    if (!isBelowOne) leftOut.push(entry)
    yield
  }
}

function* patternsSparing(patterns: readonly string[], folders: Tree['leftOut']): Work<string[]> {
  const sparing: string[] = []
  for (const pattern of patterns) {
    const rules = yield* parseIgnoreFile(toBytes(pattern))
    const matches = (path: Bytes): boolean => rules.admits({ path, isFolder: true }) !== undefined
    if (!folders.some(({ name }) => matches(name))) sparing.push(pattern)
  }
  return sparing
}
