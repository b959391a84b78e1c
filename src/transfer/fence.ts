import { posix } from 'node:path'
import { isWithin, type Policy } from '../world/policy.ts'
import { toBytes } from '../bytes.ts'
import { foldersAbove } from './entries.ts'
import { shownRoot, type Side, type Site, type Tree } from './site.ts'

/** A write that the session's permission mode forbids. */
export class WriteDenied extends Error {}

const liesIn = (path: string, folder: string): boolean => isWithin(posix, folder, path)

/** farhand's own state holds keys, and the records by which it controls commands. */
export function checkNotState(
  site: Site,
  { root, stateDir }: Pick<Tree, 'root' | 'stateDir'>,
): void {
  if (stateDir !== undefined && liesIn(root.toLowerCase(), stateDir.toLowerCase())) {
    throw new Error(`${site.name}:${root} is in farhand's own state folder, which it keeps closed.`)
  }
}

export function checkWritable(site: Site, root: string, policy: Policy | undefined): void {
  if (policy === undefined || policy.mode === 'danger-full-access') return
  const shown = `${site.name}:${root}`
  if (policy.mode === 'read-only') throw new WriteDenied(`${shown} cannot be written.`)
  if (![policy.root, ...site.tempDirs].some((folder) => liesIn(root, folder))) {
    throw new WriteDenied(`${shown} is outside the workspace and the temporary folders.`)
  }
}

/** Throws unless the two sides may take part in one copy. */
export function checkSides(a: Side, b: Side): void {
  for (const { site, tree } of [a, b]) checkNotState(site, tree)
  const nested = liesIn(a.tree.root, b.tree.root) || liesIn(b.tree.root, a.tree.root)
  if (a.site.id === b.site.id && nested) {
    throw new Error(`${shownRoot(a)} and ${shownRoot(b)} are the same, or one holds the other.`)
  }
}

/**
 * Drops from both trees whatever lies at the place of either's state folder, and any link or file
 * that would take the place of a folder above it. Letter case is ignored, as some disks ignore it.
 */
export function hideStateDirs(...trees: Tree[]): void {
  for (const { root, stateDir } of trees) {
    if (stateDir === undefined || !liesIn(stateDir, root)) continue
    const hidden = toBytes(stateDir.slice(root.length).replace(/^\//, '')).toLowerCase()
    const above = new Set(foldersAbove(hidden).slice(0, -1))
    for (const { entries } of trees) {
      for (const { name, type } of entries.values()) {
        const lower = name.toLowerCase()
        if (`${lower}/`.startsWith(`${hidden}/`) || (type !== 'folder' && above.has(lower)))
          entries.delete(name)
      }
    }
  }
}
