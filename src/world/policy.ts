import { posix, win32, type PlatformPath } from 'node:path'
import type { Facts } from '../link/facts.ts'

/** dsh's permission mode for one call, with the workspace as a path on the machine. */
export interface Policy {
  mode: 'read-only' | 'workspace-write' | 'danger-full-access'
  root: string
}

export function pathRules(facts: Pick<Facts, 'os'>): PlatformPath {
  return facts.os === 'Windows' ? win32 : posix
}

export function isWithin(rules: PlatformPath, folder: string, path: string): boolean {
  const relative = rules.relative(folder, path)
  return relative.split(rules.sep)[0] !== '..' && !rules.isAbsolute(relative)
}

/** The one meaning of a confining mode, for the file fence and the sandboxes alike. */
export function writableFolders(mode: Policy['mode'], realRoot: string, facts: Facts): string[] {
  return mode === 'read-only' ? [] : [...new Set([...facts.tempDirs, realRoot])]
}

export function mayWrite(
  mode: Policy['mode'],
  realRoot: string,
  facts: Facts,
  realPath: string,
): boolean {
  if (mode === 'danger-full-access') return true
  const rules = pathRules(facts)
  // Past a missing folder nothing is resolved, so `..` there could lead back through a symlink.
  if (realPath.split(rules.sep).includes('..')) return false
  const holds = (folder: string): boolean => isWithin(rules, folder, realPath)
  if (facts.stateDir !== undefined && holds(facts.stateDir)) return false
  // Real paths have the case that is stored, and a folder on Windows can be made to tell case apart.
  const holdsExactly = (folder: string): boolean => holds(folder) && realPath.startsWith(folder)
  return writableFolders(mode, realRoot, facts).some(holdsExactly)
}
