import { byName, type TreeEntry } from '../entries.ts'

const MIB = 1024 * 1024
/** A batch lands whole or not at all, so this is about what a dropped link costs. */
const BATCH_MS = 30_000
const MIN_BATCH_BYTES = 2 * MIB
/** Until the link's speed is known. */
const FIRST_BATCH_BYTES = 16 * MIB
const MAX_BATCH_BYTES = 256 * MIB
const MAX_BATCH_ENTRIES = 20_000

export interface Load {
  bytes: number
  goesAlone: boolean
}

/**
 * Divides entries in order of name, so that a folder never follows its contents. Each batch must
 * have been sent when the next is asked for, as that tells how fast the link is.
 */
export function* batchesOf(
  entries: TreeEntry[],
  loadOf: (entry: TreeEntry) => Load,
  followsDrop: boolean,
): Generator<{ slice: TreeEntry[]; isLast: boolean }> {
  const startedAt = performance.now()
  let limit = followsDrop ? MIN_BATCH_BYTES : FIRST_BATCH_BYTES
  let [slice, room, sentBytes] = [[] as TreeEntry[], limit, 0]
  for (const entry of entries.toSorted(byName)) {
    const { bytes, goesAlone } = loadOf(entry)
    if (slice.length > 0 && (goesAlone || bytes > room || slice.length === MAX_BATCH_ENTRIES)) {
      yield { slice, isLast: false }
      if (sentBytes >= MIN_BATCH_BYTES) {
        const fitting = (sentBytes * BATCH_MS) / (performance.now() - startedAt)
        limit = Math.min(Math.max(fitting, MIN_BATCH_BYTES), MAX_BATCH_BYTES)
      }
      slice = []
      room = limit
    }
    slice.push(entry)
    sentBytes += bytes
    room = goesAlone ? -1 : room - bytes
  }
  yield { slice, isLast: true }
}
