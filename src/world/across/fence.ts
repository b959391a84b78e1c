import { posix } from 'node:path'
import { isWithin, type Policy } from '../policy.ts'
import { foldersAbove, rawName } from './entries.ts'
import type { Site, Tree } from './site.ts'

/** A write that the session's permission mode forbids. */
export class WriteDenied extends Error {}

const liesIn = (path: string, folder: string): boolean => isWithin(posix, folder, path)

/** Throws unless the real path `tree.root` may be written. */
export function checkWritable(
  site: Site,
  { root, stateDir }: Pick<Tree, 'root' | 'stateDir'>,
  policy: Policy | undefined,
): void {
  const shown = `${site.name}:${root}`
  if (stateDir !== undefined && liesIn(root.toLowerCase(), stateDir.toLowerCase())) {
    throw new Error(`${shown} is in farhand's own state folder, which it never copies into.`)
  }
  if (policy === undefined || policy.mode === 'danger-full-access') return
  if (policy.mode === 'read-only') throw new WriteDenied(`${shown} cannot be written.`)
  if (![policy.root, ...site.tempDirs].some((folder) => liesIn(root, folder))) {
    throw new WriteDenied(`${shown} is outside the workspace and the temporary folders.`)
  }
}

/**
 * Drops from both trees whatever lies at the place of either's state folder, and any link or file
 * that would take the place of a folder above it. Letter case is ignored, as some disks ignore it.
 */
export function hideStateDirs(...trees: Tree[]): void {
  for (const { root, stateDir } of trees) {
    if (stateDir === undefined || !liesIn(stateDir, root)) continue
    const hidden = rawName(stateDir.slice(root.length).replace(/^\//, '')).toLowerCase()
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
