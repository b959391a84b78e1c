import { posix } from 'node:path'
import { toText } from '../../bytes.ts'
import { MAX_ENTRIES, parentOf, tooManyEntries, type Entry } from '../entries.ts'
import type { Excludes } from '../excludes.ts'
import type { Tree } from '../site.ts'
import type { CodecName } from './codecs.ts'

const MAX_PATH_BYTES = 4096
const TYPES: Record<string, Entry['type']> = { '-': 'file', d: 'folder', l: 'link' }
const HEAD = /^([^\0]*)\0(gzip|zstd)\0(\/[^\0]*)\0([^\0]*)\0/
const RECORD =
  /((\S{10})\S? (\d{1,15}) (-?\d{1,12}(?:\.\d+)?) (\d{1,12}(?:\.\d+)?)) (\.[^\0]*?)\/\/\n/y
const TARGET = /([^\0]+)\n\0/y
const PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/

/**
 * Reads what copy.sh's `scan` printed before its end, as latin1. This is where names from a remote enter, so none
 * passes that could lead outside the tree: no `..`, no absolute path, nothing below a link.
 */
export function parseListing(
  text: string,
  excludes: Excludes,
  machine: string,
): Omit<Tree, 'problems' | 'clockAheadMs'> & { codec: CodecName } {
  const refuse = (what: string): Error =>
    new Error(`${machine} sent a file list with ${what}, so nothing was copied.`)
  const quoted = (path: string): string => JSON.stringify(toText(path.slice(0, 200)))

  const head = HEAD.exec(text)
  if (head === null) throw refuse('no header')
  const root = toText(head[3]!)
  if (posix.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`)

  const tree = {
    root,
    codec: head[2] as CodecName,
    stateDir: toText(head[1]!) || undefined,
    wholeSeconds: !/\.\d*[1-9]/.test(head[4]!),
  }
  const entries = new Map<string, Entry>()
  let at = head[0].length
  if (text.slice(at) === 'absent') return { ...tree, entries }
  const take = (expression: RegExp): RegExpExecArray => {
    expression.lastIndex = at
    const match = expression.exec(text)
    if (match === null || match[0].length > MAX_PATH_BYTES + 100) throw refuse('a garbled entry')
    at = expression.lastIndex
    return match
  }
  while (at < text.length) {
    const [, version = '', symbols = '', size, mtime, ctime, path = ''] = take(RECORD)
    const name = path.slice(2)
    if (!PLAIN_PATH.test(path) || entries.has(name)) throw refuse(`the bad name ${quoted(path)}`)
    const type = TYPES[symbols[0]!] ?? 'special'
    const [mtimeMs, ctimeMs] = [Number(mtime) * 1000, Number(ctime) * 1000]
    const entry: Entry = { name, type, mode: modeOf(symbols), size: 0, mtimeMs, ctimeMs, version }
    if (type === 'file') entry.size = Number(size)
    if (type === 'link') entry.target = take(TARGET)[1]!
    if (entries.set(name, entry).size > MAX_ENTRIES) throw tooManyEntries(`${machine}:${root}`)
  }

  if (entries.size === 0) throw refuse('no entries')
  if (entries.size === 1 && !entries.has('')) {
    const [only] = entries.values()
    return { ...tree, entries: new Map([['', { ...only!, name: '' }]]) }
  }
  const kept = new Map<string, Entry>()
  for (const name of [...entries.keys()].sort()) {
    const entry = entries.get(name)!
    if (name !== '') {
      const parent = parentOf(name)
      if (entries.get(parent)?.type !== 'folder') throw refuse(`${quoted(name)} outside any folder`)
      if (!kept.has(parent) || excludes.has(name, entry.type === 'folder')) continue
    }
    kept.set(name, entry)
  }
  return { ...tree, entries: kept }
}

/** `-rwxr-sr-T` is 0o754. */
function modeOf(symbols: string): number {
  let mode = 0
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index]! >= 'a')
  return mode
}
