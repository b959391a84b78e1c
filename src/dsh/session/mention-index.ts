/** Matches what a user types after `@` against a workspace's paths. Pure, and linear in their number. */
import type { FileReferenceCandidate } from '@deepseek-ai/dsh-file-reference'

const MAX_RESULTS = 20
/** In units of distance. The order matches dsh's local one. */
const FOLDER_LEAD = 25

interface Entry extends FileReferenceCandidate {
  folded: string
  nameStart: number
  hidden: boolean
}

export class MentionIndex {
  readonly #entries: Entry[]

  /** Index files, given relative to the workspace with `/`, and the folders that hold them. */
  static ofFiles(files: readonly string[]): MentionIndex {
    const folders = new Set<string>()
    for (const file of files) {
      let end = file.lastIndexOf('/')
      for (; end > 0 && !folders.has(file.slice(0, end)); end = file.lastIndexOf('/', end - 1)) {
        folders.add(file.slice(0, end))
      }
    }
    return new MentionIndex([
      ...[...folders].map((path) => ({ path, kind: 'directory' as const })),
      ...files.map((path) => ({ path, kind: 'file' as const })),
    ])
  }

  constructor(candidates: readonly FileReferenceCandidate[]) {
    this.#entries = candidates.map(({ path, kind }) => {
      const folded = path.toLowerCase()
      const hidden = path.startsWith('.') || path.includes('/.')
      return { path, kind, folded, nameStart: folded.lastIndexOf('/') + 1, hidden }
    })
  }

  /** The best matches: by closeness, then folders first, then the shorter path. */
  search(typed: string): FileReferenceCandidate[] {
    const needle = typed.toLowerCase()
    const best: { entry: Entry; rank: number }[] = []
    for (const entry of this.#entries) {
      if (entry.hidden && !needle.startsWith('.')) continue
      const distance = distanceOf(entry, needle)
      if (distance === undefined) continue
      const tieBreak = (entry.kind === 'file' ? 1e5 : 0) + (needle ? entry.path.length : 0)
      const rank = (distance - (entry.kind === 'file' ? 0 : FOLDER_LEAD)) * 1e6 + tieBreak
      const after = best.findLastIndex(
        (kept) => kept.rank < rank || (kept.rank === rank && kept.entry.path < entry.path),
      )
      if (after + 1 === MAX_RESULTS) continue
      best.splice(after + 1, 0, { entry, rank })
      best.length = Math.min(best.length, MAX_RESULTS)
    }
    return best.map(({ entry: { path, kind } }) => ({ path, kind }))
  }
}

/** 0 for the whole name, then its start, a part of it, a part of the path, and scattered letters. */
function distanceOf({ folded, nameStart }: Entry, needle: string): number | undefined {
  if (folded.startsWith(needle, nameStart))
    return folded.length - nameStart === needle.length ? 0 : 100
  if (folded.includes(needle)) return folded.includes(needle, nameStart) ? 200 : 300
  let end = 0
  for (let index = 0; index < needle.length; index++) {
    end = folded.indexOf(needle.charAt(index), end) + 1
    if (end === 0) return undefined
  }
  return 400 + Math.min(end - needle.length, 100)
}
