import { WORD } from '../../glob/pattern.ts'
import type { CharSet } from '../../glob/pattern.ts'

/** The regex flags that bear on a set: `i` and `u`. */
export interface SetFlags {
  readonly i: boolean
  readonly u: boolean
}

export const ASCII = Array.from({ length: 0x80 }, (_, code) => code)
/** The long s and the Kelvin sign, which are cases of `s` and `k`. */
const FOLDS_TO_ASCII = [0x17f, 0x212a]

const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: '0-9A-Za-z',
    alpha: 'A-Za-z',
    ascii: '\0-\x7f',
    blank: '\t ',
    cntrl: '\0-\x1f\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@[-`{-~',
    space: '\t-\r ',
    upper: 'A-Z',
    word: '0-9A-Za-z_',
    xdigit: '0-9A-Fa-f',
  }),
)
const PERL_CLASSES: Record<string, string> = { d: '\\p{Nd}', s: '\\p{White_Space}', w: WORD }

/** One bracket expression tested on one character cannot backtrack, and brings Unicode's tables. */
function bracket(inside: string, flags: SetFlags, beyondAscii?: number[]): CharSet {
  const regex = new RegExp(`[${inside}]`, flags.i ? 'iu' : 'u')
  return {
    has: (code) => (flags.u || code < 0x80) && regex.test(String.fromCodePoint(code)),
    beyondAscii: flags.u ? beyondAscii : [],
  }
}

export function range(low: number, high: number, flags: SetFlags): CharSet {
  const inside = `\\u{${low.toString(16)}}-\\u{${high.toString(16)}}`
  if (high < 0x80) return bracket(inside, flags, FOLDS_TO_ASCII)
  if (low < high) return bracket(inside, flags)
  if (!flags.i || !flags.u) return { has: (code) => code === low, beyondAscii: [low] }
  const cases = casedLetters().match(new RegExp(`[${inside}]`, 'giu')) ?? []
  return bracket(inside, flags, [low, ...cases.map((letter) => letter.codePointAt(0)!)])
}

let cased: string | undefined

function casedLetters(): string {
  return (cased ??= Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code))
    .filter((letter) => /\p{Cased}/u.test(letter))
    .join(''))
}

export function posixClass(name: string, flags: SetFlags): CharSet | undefined {
  const inside = POSIX_CLASSES.get(name)
  return inside === undefined ? undefined : bracket(inside, flags, FOLDS_TO_ASCII)
}

export function perlClass(letter: string, flags: SetFlags): CharSet {
  return bracket(PERL_CLASSES[letter]!, { i: false, u: flags.u })
}

/** ripgrep takes a property in any letter case, and a script by its bare name. */
export function unicodeClass(property: string, flags: SetFlags): CharSet | undefined {
  if (!/^[\w -]+([=:][\w -]+)?$/.test(property)) return undefined
  const exact = property.replace(':', '=').replace(/ *= */, '=').trim().replace(/[ -]/g, '_')
  const titled = exact
    .toLowerCase()
    .replace(/(?<![a-z])(?!(gc|scx?)=)[a-z]/g, (letter) => letter.toUpperCase())
  const spellings = [exact, titled, exact.toUpperCase(), `Script=${titled}`]
  for (const spelling of spellings) {
    try {
      return bracket(`\\p{${spelling}}`, flags)
    } catch {
      continue
    }
  }
  return undefined
}

export function complement(set: CharSet): CharSet {
  return { has: (code) => !set.has(code) }
}

export function union(sets: CharSet[]): CharSet {
  const listed = sets.every((set) => set.beyondAscii)
  return {
    has: (code) => sets.some((set) => set.has(code)),
    beyondAscii: listed ? sets.flatMap((set) => set.beyondAscii!) : undefined,
  }
}

/** `&&`, `--` or `~~`. */
export function combine(left: CharSet, operator: string, right: CharSet): CharSet {
  const has = (code: number): boolean => {
    if (operator === '~~') return left.has(code) !== right.has(code)
    return left.has(code) && right.has(code) === (operator === '&&')
  }
  return { has, beyondAscii: union([left, right]).beyondAscii }
}

/** All the members, unless there may be many beyond ASCII. */
export function members(set: CharSet): number[] | undefined {
  return set.beyondAscii && [...new Set([...ASCII, ...set.beyondAscii])].filter((c) => set.has(c))
}
