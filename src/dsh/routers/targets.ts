/** dsh's file targets for files that are not the session's local ones. Later calls route on these alone. */
import { FsTargetKey, type FsInfo, type FsTarget } from '@deepseek-ai/dsh-fs'
import type { FileRef } from '../../world/files.ts'

export type Located =
  /** `remembered` is what was last seen there, and answers `stat` even on a dead link. */
  | { on: 'machine'; machineId: string; ref: FileRef; remembered?: FsInfo | undefined }
  /** One of the user's global instructions or skills, lent read-only. */
  | { on: 'hub'; target: FsTarget }
  /** Above the machine's root, where dsh's upward search must find nothing. */
  | { on: 'nowhere' }

const PREFIX = 'farhand:'
/** Keeps the very ref that World gave, and the true path when a mirrored one is displayed. */
const located = new WeakMap<FsTarget, Located>()

export function targetOf(where: Located, displayPath: string): FsTarget {
  const key =
    where.on === 'machine'
      ? [where.on, where.ref.realPath, where.machineId]
      : [where.on, where.on === 'hub' ? where.target.targetKey : displayPath]
  const target = { targetKey: FsTargetKey(PREFIX + JSON.stringify(key)), displayPath }
  located.set(target, where)
  return target
}

/** Corrects, in the object that dsh holds, a real path that had only been guessed. */
export function retarget(target: FsTarget, ref: FileRef): void {
  const where = { ...locate(target), ref } as Located
  Object.assign(target, targetOf(where, target.displayPath))
  located.set(target, where)
}

/** Where a value points, if it is one of our targets or a copy of one. */
export function locate(value: unknown): Located | undefined {
  const target = value as FsTarget | undefined
  if (typeof target?.targetKey !== 'string' || !target.targetKey.startsWith(PREFIX))
    return undefined
  const known = located.get(target)
  if (known) return known
  const { displayPath } = target
  const [on, path, machineId] = JSON.parse(target.targetKey.slice(PREFIX.length)) as [
    Located['on'],
    string,
    string,
  ]
  if (on === 'machine') return { on, machineId, ref: { path: displayPath, realPath: path } }
  return on === 'hub' ? { on, target: { targetKey: FsTargetKey(path), displayPath } } : { on }
}
