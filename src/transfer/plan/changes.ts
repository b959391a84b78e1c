import { isFolder, type Problem, type TreeEntry } from '../entries.ts'
import { counted } from '../report.ts'
import { shownRoot, type Tree } from '../site.ts'

/** In a smaller folder, replacing most of the files is everyday work. */
const MIN_LARGE_FOLDER_FILES = 20

/** What is to be done to one tree. */
export interface TreeChanges {
  /** The source's entries to create or replace; a new folder's is here as well as its contents'. */
  send: TreeEntry[]
  /** The source's entries that differ in mode alone. */
  chmod: TreeEntry[]
  /** The destination's entries to delete. */
  remove: TreeEntry[]
}

export interface DeleteOptions {
  /** Also delete what the source does not have. */
  delete?: boolean | undefined
  /** Even if that looks like an accident, such as a disk that is not mounted. */
  force?: boolean | undefined
  dryRun?: boolean | undefined
}

export const noChanges = (): TreeChanges => ({ send: [], chmod: [], remove: [] })

/** A folder that could not be listed looks empty, which is no reason to empty its copy. */
export function deletionsAllowed(options: DeleteOptions, problems: Problem[], to: Tree): boolean {
  if (options.delete && problems.length > 0) {
    problems.push({ path: to.root, reason: 'nothing was deleted, as the lists are incomplete' })
  }
  return Boolean(options.delete) && problems.length === 0
}

/** Refuses deletions that look like an accident. A dry run goes on, so that it can show them. */
export function checkDeletions(
  from: Tree,
  to: Tree,
  changes: TreeChanges,
  { force, dryRun }: DeleteOptions,
  problems: Problem[],
): void {
  const reason = force ? undefined : whyForceIsNeeded(from, to, changes)
  if (reason === undefined) return
  if (!dryRun) throw new Error(`Nothing was changed: ${reason}.`)
  problems.push({ path: to.root, reason })
}

function whyForceIsNeeded(from: Tree, to: Tree, { remove }: TreeChanges): string | undefined {
  const doomed = countFiles(remove)
  if (doomed === 0) return undefined
  const present = countFiles(to.entries.values())
  const share = `${doomed.toLocaleString('en')} of ${counted(present, 'file')}`
  const loss = `${share} in ${shownRoot(to)} would be deleted`
  const advice = 'If that is meant, add --force'
  if (countFiles(from.entries.values()) === 0) {
    return `${loss}, as ${shownRoot(from)} holds no files. ${advice}`
  }
  const isMost = present >= MIN_LARGE_FOLDER_FILES && doomed > present / 2
  return isMost ? `${loss}. ${advice}` : undefined
}

function countFiles(entries: Iterable<TreeEntry>): number {
  let count = 0
  for (const entry of entries) if (!isFolder(entry)) count++
  return count
}
