import { posix } from 'node:path'
import type { Work } from '../../pace.ts'
import type { Bytes } from '../../bytes.ts'
import type { Scan } from './scan.ts'

const MAX_PATH_BYTES = 4_096
const MAX_FILES = 1_000_000

/** Reads a scan's records. Undefined if it never started; an `overflow` if it has no end. */
export function* readScan(output: Buffer, mark: string, root: string): Work<Scan | undefined> {
  const grepped: { path: Bytes | undefined; content: Bytes }[] = []
  const scan: Scan = {
    outcome: 'overflow',
    thinned: false,
    realCwd: '',
    realRoot: undefined,
    ruleFiles: new Map(),
    skipped: [],
    unreadable: [],
    files: [],
    lines: { [Symbol.iterator]: () => readLines(grepped, scan.utf16) },
    utf16: new Map(),
  }
  for (const { kind, name, content } of records(output.toString('latin1'), `\x1e${mark}`)) {
    yield
    switch (kind) {
      case 'cwd':
        scan.realCwd = name
        break
      case 'root':
        scan.realRoot = name
        break
      case 'missing':
        throw new Error(`${root}: No such file or directory (os error 2)`)
      case 'special':
        throw new Error(`${root}: not a regular file or a folder`)
      case 'rules':
        scan.ruleFiles.set(name && posix.resolve(scan.realRoot ?? '/', name), content)
        break
      case 'skipped-file':
      case 'skipped-folder':
        scan.skipped.push({ path: relative(name), isFolder: kind === 'skipped-folder' })
        break
      case 'unreadable-file':
      case 'unreadable-folder':
        scan.unreadable.push({ path: relative(name), isFolder: kind === 'unreadable-folder' })
        break
      case 'sample':
        scan.files.push({ path: relative(name), time: '' })
        break
      case 'files':
        for (const line of pieces(content, '//\n')) {
          const at = line.indexOf(' ./')
          // Padded, because BSD's seconds have fewer digits before September 2001.
          const time = line.slice(0, at).padStart(20)
          if (scan.files.push({ path: relative(line.slice(at + 1)), time }) > MAX_FILES) return scan
          yield
        }
        break
      case 'utf16':
        scan.utf16.set(relative(name), Buffer.from(content, 'base64'))
        break
      case 'lines':
      case 'lines-of':
        grepped.push({ path: name ? relative(name) : undefined, content })
        break
      case 'thinned':
        scan.thinned = true
        break
      case 'new-rules':
        return { ...scan, outcome: 'new-rules' }
      case 'end':
        return { ...scan, outcome: 'complete' }
    }
  }
  return scan.realCwd ? scan : undefined
}

function* records(
  text: Bytes,
  separator: string,
): Generator<{ kind: string; name: Bytes; content: Bytes }> {
  const parts = pieces(text + separator, separator)
  parts.next()
  for (const header of parts) {
    const [, kind, name = ''] = /^([\w-]+) (.{0,4096})$/s.exec(header) ?? []
    const content = parts.next()
    if (kind !== undefined && !content.done) yield { kind, name, content: content.value.slice(1) }
  }
}

function* readLines(
  grepped: { path: Bytes | undefined; content: Bytes }[],
  utf16: Scan['utf16'],
): Generator<{ path: Bytes; number: number; content: Bytes }> {
  for (const record of grepped) {
    for (const line of pieces(record.content, '\n')) {
      const start = record.path === undefined ? line.indexOf(':') + 1 : 0
      const end = line.indexOf(':', start)
      const path = record.path ?? relative(line.slice(0, start - 1))
      const number = Number(line.slice(start, end))
      if (!(number > 0)) throw new Error("the machine's grep printed a line without its number")
      const content = line.slice(end + 1)
      if (utf16.has(path)) continue
      yield { path, number, content: start ? content : content.replaceAll('\xff', '\0') }
    }
  }
}

/** The parts that end with `terminator`, one at a time: a reply may hold millions. */
function* pieces(text: Bytes, terminator: Bytes): Generator<Bytes> {
  for (let at = 0, end; (end = text.indexOf(terminator, at)) >= 0; at = end + terminator.length)
    yield text.slice(at, end)
}

function relative(path: Bytes): Bytes {
  if (!path.startsWith('./') || path.startsWith('.//') || path.length > MAX_PATH_BYTES)
    throw new Error("the machine's tools printed a path that is malformed or too long")
  return path.slice(2)
}
