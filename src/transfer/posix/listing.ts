import { posix } from 'node:path'
import { toText, type Bytes } from '../../bytes.ts'
import { byName, MAX_ENTRIES, parentOf, tooManyEntries, type TreeEntry } from '../entries.ts'
import type { FoundTree } from '../site.ts'

const MAX_PATH_BYTES = 4096
const TYPES: Record<string, TreeEntry['type']> = { '-': 'file', d: 'folder', l: 'link' }
const HEAD = /^([^\0]*)\0([a-z ]*)\0(\d+) (\d+) ([\d ]+)\0(\/[^\0]*)\0(\/[^\0]*)\0([^\0]*)\0/
const RECORD =
  /(\S{10})\S? ((\d{1,15}) (-?\d{1,12}(?:\.\d+)?)) (\d{1,12}(?:\.\d+)?) (\d+) (\d+) (\d+) (\.[^\0]*?)\/\/\n/y
const SKIPPED = /skipped \.\/([^\0]*?)\/\/\n/y
const TARGET = /([^\0]+)\n\0/y
const PLAIN_PATH = /^\.(?:\/(?!\.\.?(?:\/|$))[^/]+)*$/

export interface ParsedListing extends Omit<
  FoundTree,
  'problems' | 'clockAheadMs' | 'wholeSeconds'
> {
  abilities: string[]
  /** The machine's clock when it began. */
  startSeconds: number
}

/** find's tests for those .gitignore patterns that mean the same to every find. */
export function findTestsFor(patterns: readonly string[]): string[] {
  const tests = patterns.flatMap((pattern) => {
    const glob = pattern.replace(/^\*\*\/(?=[^/]+\/?$)/, '').replace(/\/$/, '')
    if (/^[^\0#/?[\]{}\\]+$/.test(glob)) return ['-o', '-name', glob]
    return /^[^\0#*?[\]{}\\]+$/.test(glob) ? ['-o', '-path', `./${glob.replace(/^\//, '')}`] : []
  })
  return tests.slice(1)
}

/**
 * Reads what list.sh printed before its end. This is where names from a machine enter, so none
 * passes that could lead outside the tree: no `..`, no absolute path, nothing below a link.
 */
export function parseListing(text: Bytes, machine: string): ParsedListing {
  const refuse = (what: string): Error =>
    new Error(`${machine} sent a file list with ${what}, so nothing was copied.`)
  const quoted = (path: Bytes): string => JSON.stringify(toText(path.slice(0, 200)))

  const [head, stateDir, abilities, clock, uid, gids, rootBytes, basePath, baseRecord] =
    HEAD.exec(text) ?? []
  const base = matchAt(RECORD, `${baseRecord}\n`, 0)
  if (head === undefined || !base) throw refuse('no header')
  const root = toText(rootBytes!)
  if (posix.resolve(root) !== root) throw new Error(`${machine}:${root} leads nowhere.`)
  const groups = gids!.split(' ').map(Number)
  const tree: ParsedListing = {
    root,
    base: { path: toText(basePath!), entry: entryOf(base) },
    entries: new Map(),
    leftOut: [],
    stateDir: toText(stateDir!) || undefined,
    user: { uid: Number(uid), gid: groups[0]!, groups },
    abilities: abilities!.split(' '),
    startSeconds: Number(clock),
  }
  if (text.slice(head.length) === 'absent') return tree

  const found: TreeEntry[] = []
  let at = head.length
  const take = (expression: RegExp): RegExpExecArray => {
    const match = matchAt(expression, text, at)
    if (!match || match[0].length > MAX_PATH_BYTES + 200) throw refuse('a garbled entry')
    at += match[0].length
    return match
  }
  while (at < text.length) {
    if (text.startsWith('skipped ', at)) {
      tree.leftOut.push({ name: take(SKIPPED)[1]!, type: 'folder' })
    } else {
      const record = take(RECORD)
      if (!PLAIN_PATH.test(record[9]!)) throw refuse(`the bad name ${quoted(record[9]!)}`)
      const entry = entryOf(record)
      if (entry.type === 'link') entry.target = take(TARGET)[1]!
      found.push(entry)
    }
    if (found.length + tree.leftOut.length > MAX_ENTRIES) throw tooManyEntries(`${machine}:${root}`)
  }

  if (found.length === 0) throw refuse('no entries')
  // A lone file is described by its own name.
  if (found.length === 1) found[0]!.name = ''
  for (const entry of found.sort(byName)) {
    const { name } = entry
    if (tree.entries.has(name)) throw refuse(`${quoted(name)} twice`)
    if (name !== '' && tree.entries.get(parentOf(name))?.type !== 'folder') {
      throw refuse(`${quoted(name)} outside any folder`)
    }
    tree.entries.set(name, entry)
  }
  return tree
}

/** The time in one record; 0 if it is garbled. */
export function mtimeIn(record: Bytes): number {
  const match = matchAt(RECORD, `${record}\n`, 0)
  return match ? entryOf(match).mtimeMs : 0
}

function matchAt(expression: RegExp, text: Bytes, at: number): RegExpExecArray | null {
  expression.lastIndex = at
  return expression.exec(text)
}

function entryOf(record: RegExpExecArray): TreeEntry {
  const [, symbols = '', version = '', size, mtime, ctime, uid, gid, inode, path = ''] = record
  const type = TYPES[symbols[0]!] ?? 'special'
  const entry: TreeEntry = {
    name: path.slice(2),
    type,
    mode: modeOf(symbols),
    size: type === 'file' ? Number(size) : 0,
    mtimeMs: Number(mtime) * 1000,
    ctimeMs: Number(ctime) * 1000,
    uid: Number(uid),
    gid: Number(gid),
    version,
  }
  if (type === 'folder') entry.inode = Number(inode)
  return entry
}

/** `-rwxr-sr-T` is 0o754. */
function modeOf(symbols: string): number {
  let mode = 0
  for (let index = 1; index < 10; index++) mode = mode * 2 + Number(symbols[index]! >= 'a')
  return mode
}
