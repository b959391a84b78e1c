import { toText } from '../bytes.ts'
import { printable } from '../printable.ts'
import type { Pair, Problem, TreeEntry } from './entries.ts'
import { shownRoot, type Tree } from './site.ts'

/** What one direction of a copy or sync did, or would do. Folders end in a slash. */
export interface CopyOutcome {
  from: string
  to: string
  sent: string[]
  modeChanged: string[]
  deleted: string[]
  bytes: number
}

/** Adds up what was done in one direction, over all batches and dropped links. */
export class Tally {
  readonly #labels = {
    send: new Set<string>(),
    chmod: new Set<string>(),
    remove: new Set<string>(),
  }
  #bytes = 0

  /** @param bytes Of the files, without what their old copies held already. */
  add(done: Record<'send' | 'chmod' | 'remove', TreeEntry[]>, bytes: number): void {
    for (const kind of ['send', 'chmod', 'remove'] as const) {
      for (const entry of done[kind]) this.#labels[kind].add(labelOf(entry))
    }
    this.#bytes += bytes
  }

  outcome([from, to]: Pair<Tree>): CopyOutcome {
    const { send, chmod, remove } = this.#labels
    return {
      from: shownRoot(from),
      to: shownRoot(to),
      sent: [...send],
      modeChanged: [...chmod],
      deleted: [...remove],
      bytes: this.#bytes,
    }
  }
}

export function labelOf({ name, type }: Pick<TreeEntry, 'name' | 'type'>): string {
  return `${toText(name) || '.'}${type === 'folder' ? '/' : ''}`
}

export const changeCount = ({ sent, modeChanged, deleted }: CopyOutcome): number =>
  sent.length + modeChanged.length + deleted.length

/** One line of summary; for a dry run, also up to `limit` lines of names. */
export function describeOutcome(outcome: CopyOutcome, dryRun: boolean, limit: number): string[] {
  const { from, to, sent, modeChanged, deleted, bytes } = outcome
  const route = printable(`${from} -> ${to}`)
  if (changeCount(outcome) === 0) return [`${route}: already up to date`]
  const files = sent.filter((label) => !label.endsWith('/')).length
  const parts = [
    files > 0 && `${counted(files, 'file')} (${formatBytes(bytes)})`,
    sent.length > files && counted(sent.length - files, 'folder'),
    modeChanged.length > 0 && counted(modeChanged.length, 'mode change'),
    deleted.length > 0 && counted(deleted.length, 'deletion'),
  ]
  const summary = `${route}: ${parts.filter(Boolean).join(', ')}`
  if (!dryRun) return [summary]
  const names = [
    ...deleted.map((label) => `delete ${label}`),
    ...sent.map((label) => `send   ${label}`),
    ...modeChanged.map((label) => `chmod  ${label}`),
  ]
  return [`${summary} (dry run)`, ...indented(names, limit)]
}

/** A copy's summary and what it left undone, or why it failed. */
export function describeCopy(
  result: (CopyOutcome & { problems: Problem[] }) | { from: string; to: string; error: string },
  dryRun: boolean,
  limit: number,
): string[] {
  if ('error' in result)
    return [printable(`${result.from} -> ${result.to} failed: ${result.error}`)]
  return [
    ...describeOutcome(result, dryRun, limit),
    ...describeProblems('Not done', result.problems, limit),
  ]
}

export function describeProblems(heading: string, problems: Problem[], limit: number): string[] {
  if (problems.length === 0) return []
  const lines = problems.map(({ path, reason }) => `${path}: ${reason}`)
  return [`${heading}:`, ...indented(lines, limit)]
}

function indented(lines: string[], limit: number): string[] {
  const shown = lines.slice(0, limit).map((line) => `  ${printable(line).replaceAll('\n', '\\n')}`)
  return lines.length > limit ? [...shown, `  and ${lines.length - limit} more`] : shown
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4)
  if (power === 0) return `${Math.round(bytes)} B`
  return `${(bytes / 1000 ** power).toFixed(1)} ${' kMGT'[power]}B`
}
