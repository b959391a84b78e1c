import { choice, repeat, sequence } from './pattern.ts'
import type { Pattern } from './pattern.ts'
import { toBytes } from '../bytes.ts'

const MAX_OUTLINES = 32
const MAX_LENGTH = 8_192
const MAX_DEPTH = 100
const SLASH = 0x2f
const TOKEN = /\\.|\[(?:[!^].|[^!^])[^\]]*\]|\*\*|./gsu

/** A glob, or a piece of one. Like ripgrep's, it matches bytes. */
export interface Glob {
  pattern: Pattern
  /**
   * Plainer globs that together match at least as much. They have no escapes, classes or braces:
   * only `?`, `*`, and `**` for anything at all, in which `/**\/` may also stand for one slash.
   */
  outlines: string[]
  /** False if the outlines match much more than the glob does. */
  faithful: boolean
}

/** Makes a path safe to put in an outline. */
export function outlineOf(literal: string): string {
  return literal.replace(/[*?[\]\\`]/g, '?')
}

// NUL is left out of every wildcard: rules use it to mark a folder.
const byte = (has: (code: number) => boolean): Pattern => ({
  kind: 'char',
  set: { has: (code) => code !== 0 && has(code) },
})
const piece = (pattern: Pattern, ...outlines: string[]): Glob => ({
  pattern,
  outlines,
  faithful: true,
})
const BYTES = Array.from({ length: 256 }, (_, code) =>
  piece(
    byte((other) => other === code),
    outlineOf(String.fromCharCode(code)),
  ),
)
const slash = BYTES[SLASH]!.pattern
const anything = repeat(
  byte(() => true),
  0,
)
const folders = repeat(sequence(anything, slash), 0, 1)

const ONE = piece(
  byte((code) => code !== SLASH),
  '?',
)
const STAR = piece(repeat(ONE.pattern, 0), '*')
const LEADING_FOLDERS = piece(folders, '**/')
const INNER_FOLDERS = piece(sequence(slash, folders), '/**/')
const ALL_INSIDE = piece(sequence(slash, anything), '/**')

/** Throws the reason if `source` is no glob. In ignore files, an unclosed `[` is just a `[`. */
export function parseGlob(source: string, lenient: boolean): Glob {
  if (source.length > MAX_LENGTH) throw new RangeError(`longer than ${MAX_LENGTH} characters`)
  const tokens = source.match(TOKEN) ?? []
  const open: Glob[][][] = []
  let branches: Glob[][] = [[]]
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!
    const pieces = branches.at(-1)!
    if (token === '{') {
      if (open.push(branches) > MAX_DEPTH) throw new RangeError('alternate groups nest too deeply')
      branches = [[]]
    } else if (token === ',' && open.length > 0) branches.push([])
    else if (token === '}') {
      const group = alternatives(branches)
      const outer = open.pop()
      if (!outer) throw new Error("unopened alternate group; missing '{'")
      branches = outer
      branches.at(-1)!.push(group)
    } else if (token === '**') {
      const next = tokens[at + 1]
      const last = next === undefined || (open.length > 0 && (next === ',' || next === '}'))
      if (pieces.length === 0 && (next === undefined || next === '/')) pieces.push(LEADING_FOLDERS)
      else if (pieces.length > 0 && tokens[at - 1]!.endsWith('/') && (last || next === '/')) {
        const before = pieces.pop()!
        const absorbs = before === LEADING_FOLDERS || before === ALL_INSIDE
        pieces.push(absorbs ? before : last ? ALL_INSIDE : INNER_FOLDERS)
      } else {
        pieces.push(STAR)
        continue
      }
      if (next === '/') at++
    } else if (token === '*' || token === '?') pieces.push(token === '*' ? STAR : ONE)
    else if (token === '\\') throw new Error("dangling '\\'")
    else if (token === '[' && !lenient) throw new Error("unclosed character class; missing ']'")
    else if (token.length > 1 && token.startsWith('[')) pieces.push(characterClass(token))
    else
      for (const char of toBytes(token.replace(/^\\/, ''))) pieces.push(BYTES[char.charCodeAt(0)]!)
  }
  if (open.length > 0) throw new Error("unclosed alternate group; missing '}'")
  const pieces = branches[0]!
  return pieces.length === 1 && pieces[0] === LEADING_FOLDERS ? piece(anything, '**') : join(pieces)
}

function join(pieces: Glob[]): Glob {
  let outlines = ['']
  let shared = ''
  let faithful = pieces.every((part) => part.faithful)
  for (const { outlines: tails } of pieces) {
    const fits = outlines.length * tails.length <= MAX_OUTLINES
    faithful &&= fits
    if (tails.length === 1 || !fits) shared += fits ? tails[0] : '**'
    else [outlines, shared] = [outlines.flatMap((head) => tails.map((t) => head + shared + t)), '']
  }
  outlines = outlines.map((head) => head + shared)
  return { pattern: { kind: 'sequence', parts: pieces.map((p) => p.pattern) }, outlines, faithful }
}

/** ripgrep drops empty branches: `a{,b}` does not match `a`. */
function alternatives(branches: Glob[][]): Glob {
  const globs = branches.map(join).filter((glob) => glob.outlines[0] !== '')
  if (globs.length === 0) return join([])
  return {
    pattern: choice(...globs.map((glob) => glob.pattern)),
    outlines: globs.flatMap((glob) => glob.outlines),
    faithful: globs.every((glob) => glob.faithful),
  }
}

function characterClass(token: string): Glob {
  const negated = /^\[[!^]/.test(token)
  const table = new Uint8Array(256)
  // A further `-x` moves a range's end: `a-c-e` is `a-e`.
  for (const [item] of token.slice(negated ? 2 : 1, -1).matchAll(/.(?:-.)*/gsu)) {
    const [low = '', ...rest] = item
    const high = rest.at(-1) ?? low
    if (rest.some((end, at) => at % 2 === 1 && end.codePointAt(0)! < low.codePointAt(0)!))
      throw new Error(`invalid range; '${low}' > '${high}'`)
    const [from, to] = [Buffer.from(low), Buffer.from(high)]
    for (const code of [...from, ...to]) table[code] = 1
    if (low !== high) table.fill(1, from.at(-1), to[0])
  }
  const has = (code: number): boolean => (table[code] === 1) !== negated
  const listed = BYTES.filter((_, code) => code > 0 && has(code)).flatMap((b) => b.outlines)
  if (listed.length > 0 && listed.length <= 10) return piece(byte(has), ...listed)
  return { pattern: byte(has), outlines: [has(SLASH) ? '**' : '?'], faithful: false }
}
