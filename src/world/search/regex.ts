import * as sets from './char-sets.ts'
import { choice, END, repeat, sequence, START } from '../../glob/pattern.ts'
import type { CharSet, Pattern, Side } from '../../glob/pattern.ts'

const MAX_LENGTH = 32_768
const MAX_DEPTH = 250
const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 }
const GROUP_NAME = /\?P?<([_\p{L}][\p{L}\p{N}_.[\]]*)>/uy

/** Parses the syntax of Rust's regex crate, as ripgrep applies it to one line at a time. */
export function parseRegex(source: string): Pattern {
  return new RegexParser(source).parse()
}

class RegexParser {
  readonly #source: string
  readonly #groupNames = new Set<string>()
  #at = 0
  #flags = { i: false, u: true, x: false }

  constructor(source: string) {
    // ripgrep wraps it too, which shows: `a)(b` is accepted.
    this.#source = `(?:${source})`
  }

  parse(): Pattern {
    if (this.#source.length > MAX_LENGTH) this.#refuse('a pattern of this length')
    const pattern = this.#alternatives(0)
    return this.#at < this.#source.length ? this.#fail('unopened group') : pattern
  }

  #alternatives(depth: number): Pattern {
    const branches: Pattern[] = []
    do {
      const parts: Pattern[] = []
      while (!this.#token(/(?=[|)]|$)/y)) {
        const atom = this.#atom(depth)
        if (atom) parts.push(this.#repeated(atom, depth))
      }
      branches.push(sequence(...parts))
    } while (this.#take(/\|/y))
    return branches.length > 1 ? choice(...branches) : branches[0]!
  }

  #repeated(body: Pattern, depth: number): Pattern {
    this.#limit(depth)
    const operator = this.#token(/([*+?])\??|\{\s*(\d+)\s*(?:(,)(?:\s*(\d+)\s*)?)?\}\??/y)
    if (!operator) return body
    const [, sign, low, comma, high] = operator
    const min = sign ? Number(sign === '+') : Number(low)
    const max = sign === '?' ? 1 : sign || comma ? Number(high ?? Infinity) : min
    if (min > max) this.#fail('invalid repetition count range, the start must be <= the end')
    return this.#repeated(repeat(body, min, max), depth + 1)
  }

  /** Undefined for `(?flags)`, which matches nothing and cannot be repeated. */
  #atom(depth: number): Pattern | undefined {
    if (this.#take(/[*+?]/y)) this.#fail('repetition operator missing expression')
    if (this.#take(/\{/y)) this.#fail('invalid repetition quantifier; a literal brace is \\{')
    if (this.#take(/\(/y)) return this.#group(depth + 1)
    if (this.#take(/\^|\\A/y)) return START
    if (this.#take(/\$|\\z/y)) return END
    const boundary = this.#take(/\\(?:b\{((?:start|end)(?:-half)?)\}|([bB<>]))/y)
    if (boundary) return this.#wordBoundary(boundary[1] ?? boundary[2]!)

    let set: CharSet
    if (this.#take(/\./y)) set = this.#negate(sets.union([]))
    else if (this.#take(/\[/y)) set = this.#bracket(depth + 1)
    else set = this.#setOf(this.#character())
    const only = set.has(0) || set.has(10) ? sets.members(set) : undefined
    if (only?.length === 1)
      throw new Error(`the literal "${only[0] ? '\\n' : '\\0'}" is not allowed in a regex`)
    return { kind: 'char', set }
  }

  #group(depth: number): Pattern | undefined {
    this.#limit(depth)
    const outerFlags = this.#flags
    if (this.#token(/\?<?[=!]/y))
      this.#fail('look-around, including look-ahead and look-behind, is not supported')
    const name = this.#take(GROUP_NAME)?.[1]
    if (name) {
      if (this.#groupNames.has(name)) this.#fail('duplicate capture group name')
      this.#groupNames.add(name)
    } else if (this.#take(/\?/y)) {
      const [all, on = '', off = '', end] =
        this.#take(/([imsuxRU]*)(?:-([imsuxRU]+))?([:)])/y) ?? this.#fail('unrecognized flag')
      if (all === ')' || /(\w).*\1/.test(all)) this.#fail('missing or duplicate flag')
      if (on.includes('R')) this.#refuse('the R flag (write \\r?$)')
      // m, s and U cannot change whether a single line matches.
      for (const flag of ['i', 'u', 'x'] as const)
        if (all.includes(flag)) this.#flags = { ...this.#flags, [flag]: !off.includes(flag) }
      if (end === ')') return undefined
    }
    const body = this.#alternatives(depth)
    if (!this.#take(/\)/y)) this.#fail('unclosed group')
    this.#flags = outerFlags
    return body
  }

  #wordBoundary(name: string): Pattern {
    const unicode = this.#flags.u
    if (!unicode && /B|half/.test(name)) this.#refuse('a position inside a character')
    const word = (side: Side): boolean => side === 'ascii-word' || (unicode && side === 'word')
    const gap = (side: Side): boolean => !word(side) && side !== 'invalid'
    const holds = (before: Side, after: Side): boolean => {
      if (name === 'b') return word(before) !== word(after)
      if (name === 'B') return (word(before) && word(after)) || (gap(before) && gap(after))
      if (name === '<' || name === 'start') return !word(before) && word(after)
      if (name === '>' || name === 'end') return word(before) && !word(after)
      return gap(name === 'start-half' ? before : after)
    }
    return { kind: 'boundary', holds }
  }

  #bracket(depth: number): CharSet {
    const negated = this.#token(/\^/y)
    const leading = this.#token(/-+|\]/y)?.[0]
    let set = this.#bracketItems(depth, leading ? [this.#setOf(leading.charCodeAt(0))] : [])
    for (let operator; (operator = this.#take(/&&|--|~~/y));)
      set = sets.combine(set, operator[0], this.#bracketItems(++depth, []))
    if (!this.#take(/\]/y)) this.#fail('unclosed character class')
    return negated ? this.#negate(set) : set
  }

  #bracketItems(depth: number, items: CharSet[]): CharSet {
    this.#limit(depth)
    while (!this.#token(/(?=\]|&&|--|~~|$)/y)) {
      if (this.#take(/\[/y)) {
        items.push(this.#posixClass() ?? this.#bracket(depth + 1))
        continue
      }
      const low = this.#character()
      if (!this.#token(this.#flags.x ? /-\s*(?=[^\s\]-])/y : /-(?=[^\]-])/y)) {
        items.push(this.#setOf(low))
        continue
      }
      const high = this.#character()
      if (typeof low !== 'number' || typeof high !== 'number' || low > high)
        this.#fail('invalid character class range')
      items.push(sets.range(low, high, this.#flags))
    }
    const set = sets.union(items)
    if (!this.#flags.u && set.beyondAscii?.length) this.#refuse('matching raw bytes')
    return set
  }

  #posixClass(): CharSet | undefined {
    const start = this.#at
    const [, negated, name = ''] = this.#take(/:(\^?)(\w+):\]/y) ?? []
    const set = sets.posixClass(name, this.#flags)
    if (!set) this.#at = start
    return set && negated ? this.#negate(set) : set
  }

  /** One character, or the class that an escape names. */
  #character(): number | CharSet {
    const literal = this.#take(/([^\\])|\\([^0-9A-Za-z<>\P{ASCII}])/uy)
    if (literal) return (literal[1] ?? literal[2]!).codePointAt(0)!
    const control = this.#take(/\\([atnvfr])/y)
    if (control) return CONTROLS[control[1]!]!
    const hex = this.#take(/\\(?:[xuU]\{\p{AHex}+\}|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8})/uy)
    if (hex) {
      const code = parseInt(hex[0].slice(2).replace('{', ''), 16)
      if (code > 0x10ffff || code >> 11 === 0x1b) this.#fail('not a Unicode scalar value')
      return code >= 0x80 && !this.#flags.u ? this.#refuse('matching raw bytes') : code
    }
    const perl = this.#take(/\\([dswDSW])/y)?.[1]
    if (perl) {
      const set = sets.perlClass(perl.toLowerCase(), this.#flags)
      return perl < 'a' ? this.#negate(set) : set
    }
    const property = this.#take(/\\([pP])(?:\{([^}]*)\}|(\w))/y)
    if (property) {
      const name = property[2] ?? property[3]!
      if (!this.#flags.u) this.#fail('Unicode not allowed here')
      if (name.includes('!=')) this.#refuse('!= in a Unicode property (write \\P)')
      const set = sets.unicodeClass(name, this.#flags) ?? this.#fail('Unicode property not found')
      return property[1] === 'P' ? this.#negate(set) : set
    }
    return this.#fail(
      this.#take(/\\\d/y) ? 'backreferences are not supported' : 'unrecognized escape sequence',
    )
  }

  #setOf(item: number | CharSet): CharSet {
    return typeof item === 'number' ? sets.range(item, item, this.#flags) : item
  }

  #negate(set: CharSet): CharSet {
    return this.#flags.u ? sets.complement(set) : this.#refuse('matching raw bytes')
  }

  /** `take`, after any spaces and comments that the x flag allows. */
  #token(sticky: RegExp): RegExpExecArray | null {
    if (this.#flags.x) this.#take(/(?:\p{White_Space}|#[^\n]*)*/uy)
    return this.#take(sticky)
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at
    const found = sticky.exec(this.#source)
    if (found) this.#at = sticky.lastIndex
    return found
  }

  #limit(depth: number): void {
    if (depth > MAX_DEPTH) this.#fail(`exceeds the nesting limit of ${MAX_DEPTH}`)
  }

  #refuse(feature: string): never {
    return this.#fail(`${feature} needs ripgrep, which this machine does not have`)
  }

  /** dsh knows a bad pattern by the first three words. */
  #fail(reason: string): never {
    const start = Math.max(0, this.#at - 200)
    const excerpt = this.#source.slice(start, this.#at + 200)
    const caret = '^'.padStart(this.#at - start)
    throw new Error(`regex parse error:\n    ${excerpt}\n    ${caret}\nerror: ${reason}`)
  }
}
