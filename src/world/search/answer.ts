import { isUtf8 } from 'node:buffer'
import type { RunResult } from '../processes.ts'
import { Automaton, NO_MATCH } from '../../glob/automaton.ts'
import { paced } from '../../pace.ts'
import type { Work } from '../../pace.ts'
import { INVALID_BYTE } from '../../glob/pattern.ts'
import { prefilter } from './prefilter.ts'
import { parseQuery } from './query.ts'
import type { Query } from './query.ts'
import { toBytes, toText } from '../../bytes.ts'
import type { Bytes } from '../../bytes.ts'
import { JSON_BYTES_PER_MATCH, THIN_BY, type Scan } from './scan.ts'
import type { Walk, Walker } from './walker.ts'

const MAX_ERRORS = 100
const UTF8_OR_STRAY_BYTE =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|[\x80-\xff]/g

/** dsh then says that the search must be narrowed. */
export const OVERFLOW: RunResult = {
  exitCode: 0,
  signal: null,
  stdout: Buffer.alloc(0),
  stderr: Buffer.alloc(0),
  truncated: true,
}

export interface SearchOptions {
  cwd: string
  maxBytes: number
  signal: AbortSignal
}

/** What ripgrep would answer, as far as dsh reads it. Throws if there is no answer at all. */
export async function answerLikeRipgrep(
  walker: Walker,
  args: readonly string[],
  { cwd, maxBytes, signal }: SearchOptions,
): Promise<RunResult> {
  const query = parseQuery(args)
  const matcher = query.regex && new Automaton([query.regex])
  const lines = query.regex && prefilter(query.regex)
  const report = lines ? { ...lines, answerBytes: maxBytes } : query.byTime ? 'times' : 'names'
  let walk = await walker.walk(query, cwd, report, signal)
  if (matcher && lines && walk.scan.thinned && walk.scan.outcome === 'complete') {
    if ((await paced(leastAnswerBytes(query, matcher, walk), signal)) > maxBytes) return OVERFLOW
    walk = await walker.walk(query, cwd, lines, signal)
  }
  if (walk.scan.outcome === 'overflow') return OVERFLOW

  const output = new Output(maxBytes)
  await paced(matcher ? grep(query, matcher, walk, output) : list(query, walk, output), signal)
  const answer = output.answer()
  const errors = await paced(unreadable(query, walk), signal)
  if (errors) return { ...answer, exitCode: 2, stderr: Buffer.from(errors) }
  if (matcher && query.path === undefined && answer.exitCode === 1) {
    const searchedAny = (found: Walk): Promise<boolean> => paced(admitsAnyFile(found), signal)
    // A grep brings only a sample of the files that it read.
    const searched =
      (await searchedAny(walk)) ||
      (walk.scan.files.length > 0 &&
        (await searchedAny(await walker.walk(query, cwd, 'names', signal))))
    if (!searched) throw new Error('No files were searched: a glob or an ignore rule left none.')
  }
  return answer
}

class Output {
  readonly #lines: string[] = []
  #room: number

  constructor(maxBytes: number) {
    this.#room = maxBytes
  }

  /** False once there is more than the caller will take. */
  add(line: string, bytes = Buffer.byteLength(line) + 1): boolean {
    this.#room -= bytes
    if (this.#room >= 0) this.#lines.push(`${line}\n`)
    return this.#room >= 0
  }

  answer(): RunResult {
    const truncated = this.#room < 0
    const exitCode = truncated || this.#lines.length > 0 ? 0 : 1
    const stdout = Buffer.from(this.#lines.join(''))
    return { exitCode, signal: null, stdout, stderr: Buffer.alloc(0), truncated }
  }
}

const printed = (query: Query, path: Bytes): string =>
  path === '' ? (query.path ?? '.') : toText(query.printedPrefix + path)

function* unreadable(query: Query, { scan, filter }: Walk): Work<string> {
  const errors: string[] = []
  for (const entry of scan.unreadable) {
    if (errors.length < MAX_ERRORS && filter.admits(entry))
      errors.push(`rg: ${printed(query, entry.path)}: Permission denied (os error 13)\n`)
    yield
  }
  return errors.join('')
}

function* admitsAnyFile({ scan, filter }: Walk): Work<boolean> {
  for (const { path } of scan.files) {
    if (filter.admits({ path, isFolder: false })) return true
    yield
  }
  return scan.outcome === 'overflow'
}

function* list(query: Query, { scan, filter }: Walk, output: Output): Work<void> {
  const files: Scan['files'] = []
  for (const file of scan.files) {
    if (filter.admits({ path: file.path, isFolder: false })) files.push(file)
    yield
  }
  files.sort((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time)))
  for (const { path } of files) {
    if (!output.add(printed(query, path))) return
    yield
  }
}

/** From a sample, less four standard deviations. */
function* leastAnswerBytes(query: Query, matcher: Automaton, walk: Walk): Work<number> {
  let [sum, squares] = [0, 0]
  const add = (_: string, bytes = 0): boolean => {
    sum += bytes
    squares += bytes ** 2
    return true
  }
  yield* grep(query, matcher, { ...walk, scan: { ...walk.scan, utf16: new Map() } }, { add })
  return THIN_BY * (sum - 4 * Math.sqrt(squares))
}

function* grep(
  query: Query,
  matcher: Automaton,
  { scan, filter }: Walk,
  output: Pick<Output, 'add'>,
): Work<void> {
  let file: { path: Bytes; admitted: boolean; text: string } | undefined
  for (const { path, number, content } of allLines(scan)) {
    yield
    if (file?.path !== path)
      file = {
        path,
        admitted: filter.admits({ path, isFolder: false }),
        text: printed(query, path),
      }
    if (!file.admitted) continue
    const bytes = Buffer.from(
      number === 1 ? content.replace(/^\xef\xbb\xbf/, '') : content,
      'latin1',
    )
    const valid = isUtf8(bytes)
    const text = valid ? bytes.toString() : markInvalidBytes(bytes)
    if ((yield* matcher.matchInSlices(text)) === NO_MATCH) continue
    const lines = valid ? { text: `${text}\n` } : { bytes: bytes.toString('base64') }
    const data = { path: { text: file.text }, lines, line_number: number }
    // Counted as ripgrep's longer record would be, so that dsh's cap falls in about the same place.
    const size = JSON_BYTES_PER_MATCH + file.text.length + String(number).length + bytes.length
    if (!output.add(JSON.stringify({ type: 'match', data }), size)) return
  }
}

function* allLines(scan: Scan): Scan['lines'] {
  yield* scan.lines
  for (const [path, whole] of scan.utf16) {
    const text = new TextDecoder(whole[0] === 0xff ? 'utf-16le' : 'utf-16be').decode(whole)
    if (path !== '' && text.includes('\0')) continue
    let number = 0
    for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g))
      yield { path, number: ++number, content: toBytes(line.replace('\n', '')) }
  }
}

function markInvalidBytes(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(UTF8_OR_STRAY_BYTE, (_, valid?: Bytes) =>
      valid ? toText(valid) : String.fromCharCode(INVALID_BYTE),
    )
}
