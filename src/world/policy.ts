import type { PlatformPath } from 'node:path'
import { expandHome } from '../expand-home.ts'
import type { Facts } from '../link/facts.ts'

/** dsh's permission mode for one call, with the workspace as a path on the machine. */
export interface Policy {
  mode: 'read-only' | 'workspace-write' | 'danger-full-access'
  root: string
  /** More folders that `workspace-write` may write in. They need not exist. */
  extraRoots?: readonly string[] | undefined
}

/** What one call may write in one place. File tools, sandboxes and copies all go by it. */
export interface Fence {
  mode: Policy['mode']
  /** Real paths. They count under `workspace-write` alone. */
  folders: readonly string[]
  ground: Ground
}

/** The place that is fenced: a machine, or the hub. */
export interface Ground extends Pick<Facts, 'home' | 'tempDirs' | 'stateDir'> {
  system: Pick<Facts['system'], 'paths'>
}

export function isWithin(rules: PlatformPath, folder: string, path: string): boolean {
  const relative = rules.relative(folder, path)
  return relative.split(rules.sep)[0] !== '..' && !rules.isAbsolute(relative)
}

/** `writable` is the machine's setting, in which `/` stands for full access. */
export async function fenceOf(
  { mode, root, extraRoots = [] }: Policy,
  ground: Ground,
  writable: readonly string[],
  realPathOf: (path: string) => string | Promise<string>,
): Promise<Fence> {
  if (mode !== 'workspace-write') return { mode, folders: [], ground }
  if (writable.includes('/')) return { mode: 'danger-full-access', folders: [], ground }
  const rules = ground.system.paths
  const named = [root, ...extraRoots, ...writable]
    .map((path) => expandHome(path, ground.home, rules.sep))
    .filter((path) => rules.isAbsolute(path))
    .map((path) => rules.resolve(path))
  // A command could replace a folder inside a writable one with a link to anywhere.
  const isInside = (path: string, folders: readonly string[]): boolean =>
    folders.some((folder) => folder !== path && holds(rules, folder, path))
  const outermost = named.filter((path) => !isInside(path, [...ground.tempDirs, ...named]))
  const real = await Promise.all(outermost.map(async (path) => realPathOf(path)))
  const granted = real.filter((_, index) => !isInside(outermost[index] as string, real))
  return { mode, folders: [...new Set([...ground.tempDirs, ...granted])], ground }
}

export function allows({ mode, folders, ground }: Fence, realPath: string): boolean {
  if (mode === 'danger-full-access') return true
  const rules = ground.system.paths
  // Past a missing folder nothing is resolved, so `..` there could lead back through a symlink.
  if (realPath.split(rules.sep).includes('..')) return false
  if (ground.stateDir !== undefined && isWithin(rules, ground.stateDir, realPath)) return false
  return folders.some((folder) => holds(rules, folder, realPath))
}

/** Real paths have the case that is stored, and a folder on Windows can be made to tell case apart. */
function holds(rules: PlatformPath, folder: string, path: string): boolean {
  return isWithin(rules, folder, path) && path.startsWith(folder)
}
