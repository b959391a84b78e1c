// Where a copy may not go: outside the session's fence, and into farhand's own state.
import { normalize, posix } from 'node:path'
import { toBytes } from '../bytes.ts'
import { allows, fenceOf, isWithin } from '../world/policy.ts'
import type { Endpoint } from './endpoint.ts'
import { foldersAbove } from './entries.ts'
import { hubGround, realHubPath } from './hub/paths.ts'
import type { Tree } from './site.ts'

/** A write that the session's permission mode forbids. */
export class WriteDenied extends Error {}

export async function checkWritable({ world, policy }: Endpoint, realPath: string): Promise<void> {
  if (policy === undefined) return
  const fence = await (world?.fence(policy) ??
    fenceOf(policy, hubGround(), [], (path) => normalize(realHubPath(path))))
  if (allows(fence, world ? realPath : normalize(realPath))) return
  const place = `${world?.machine.name ?? 'hub'}:${realPath}`
  throw new WriteDenied(`${place} is outside the folders that this session may write.`)
}

/** The state holds keys, and the records by which farhand controls commands. */
export function checkNotState(siteName: string, path: string, stateDir: string | undefined): void {
  if (stateDir !== undefined && isWithin(posix, stateDir.toLowerCase(), path.toLowerCase())) {
    throw new Error(`${siteName}:${path} is in farhand's own state folder, which it keeps closed.`)
  }
}

/**
 * Drops from both trees whatever lies at the place of either's state folder, and any link or file
 * that would take the place of a folder above it. Letter case is ignored, as some disks ignore it.
 */
export function hideStateDirs(trees: Tree[]): void {
  for (const { root, stateDir } of trees) {
    if (stateDir === undefined || !isWithin(posix, root, stateDir)) continue
    const hidden = toBytes(posix.relative(root, stateDir)).toLowerCase()
    const above = new Set(foldersAbove(hidden).slice(0, -1))
    for (const { entries, leftOut } of trees) {
      for (const entry of entries.values()) {
        const lower = entry.name.toLowerCase()
        const isTop = lower === hidden || (entry.type !== 'folder' && above.has(lower))
        if (isTop) leftOut.push(entry)
        if (isTop || lower.startsWith(`${hidden}/`)) entries.delete(entry.name)
      }
    }
  }
}
