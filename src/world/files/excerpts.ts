import { setImmediate } from 'node:timers/promises'
import type { Excerpt } from '../../link/protocol/excerpt.ts'
import { aborted } from './checks.ts'
import type { Entry } from './entries.ts'
import type { Lookups } from './lookups.ts'
import { asText, BINARY_SAMPLE_BYTES, notText } from './text.ts'

/** The lines that a reader will show, and where it will cut them. */
export interface LineWindow {
  /** Counted from 1. */
  first: number
  count: number
  /** In UTF-16 code units. */
  maxLineLength: number
  maxBytes: number
}

/** One look at a file, with what it takes to show a window of it. */
export interface Opened {
  entry: Entry
  /** Missing if the file's own bytes are to be read. */
  text?: (path: string, signal: AbortSignal | undefined) => AsyncIterable<string>
}

/** Nearly any source file comes whole, so that an edit of it needs nothing more. */
const WHOLE_BYTES = 128 * 1024
/** To check costs three times as much as to count, so past this only the window is checked. */
const CHECKED_BYTES = 64 * 1024 * 1024
const MAX_BYTES_PER_UNIT = 3
const BLANKS_AT_ONCE = 256 * 1024

export async function openWindow(
  lookups: Lookups,
  path: string,
  window: LineWindow,
  signal: AbortSignal | undefined,
): Promise<Opened> {
  const lines = {
    first: window.first,
    count: window.count,
    sampleBytes: BINARY_SAMPLE_BYTES,
    checkedBytes: CHECKED_BYTES,
    ...byteLimits(window),
  }
  const [entry, found] = await lookups.open(path, { wholeBytes: WHOLE_BYTES, lines }, signal)
  if (found.kind === 'nothing' || found.kind === 'whole') return { entry }
  return { entry, text: (shown, stop) => paddedText(found, window, shown, stop) }
}

/** Enough for the reader to make its own cuts where it would in the whole file. */
function byteLimits(window: LineWindow): { lineBytes: number; maxBytes: number } {
  // One unit more shows that a line is too long. Two more hold a byte order mark and a cut character.
  const lineBytes = (window.maxLineLength + 3) * MAX_BYTES_PER_UNIT + 1
  return { lineBytes, maxBytes: MAX_BYTES_PER_UNIT * window.maxBytes + 2 * lineBytes }
}

/** The file with every line outside the window left blank. */
async function* paddedText(
  found: Exclude<Excerpt, { kind: 'nothing' | 'whole' }>,
  window: LineWindow,
  path: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<string> {
  if (found.kind !== 'lines')
    throw notText('read', path, found.kind === 'binary' ? 'binary file' : 'invalid UTF-8 text')
  const { lineBytes, maxBytes } = byteLimits(window)
  const isCapped = found.bytes.length >= maxBytes
  const lines = found.bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []
  const text = lines.map((line, index) => {
    const bytes = Buffer.from(line.replace('\n', ''), 'latin1')
    const isCut = bytes.length >= lineBytes || (isCapped && index === lines.length - 1)
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: window.first + index > 1 })
    return `${asText('read', path, () => decoder.decode(bytes, { stream: isCut }))}\n`
  })
  // The count is of another moment. If the file has grown since, no blank may pass for a new line.
  const before = lines.length > 0 ? window.first - 1 : Math.min(window.first - 1, found.totalLines)
  const reachedEnd = !isCapped && lines.length < window.count
  yield* blankLines(before, signal)
  yield text.join('')
  if (!reachedEnd) yield* blankLines(found.totalLines - before - lines.length, signal)
}

async function* blankLines(count: number, signal: AbortSignal | undefined): AsyncGenerator<string> {
  for (let left = count; left > 0; left -= BLANKS_AT_ONCE) {
    if (signal?.aborted) throw aborted('read')
    yield '\n'.repeat(Math.min(left, BLANKS_AT_ONCE))
    // Other sessions get their turn while the reader counts millions of lines.
    if (left > BLANKS_AT_ONCE) await setImmediate()
  }
}
