import { ASCII, members } from './char-sets.ts'
import { END, START } from '../../glob/pattern.ts'
import type { CharSet, Pattern } from '../../glob/pattern.ts'
import { toBytes } from '../../bytes.ts'
import type { LineFilter } from './scan.ts'

const MAX_EXPRESSION_BYTES = 8_000
const MAX_COPIES = 100
const ANYTHING = '.*'

/** A test that stock grep can run, and that every line which `pattern` matches will pass. */
export function prefilter(pattern: Pattern): LineFilter {
  const expression = loosen(pattern, false).replace(/^(\.\*)+/, '')
  return { expression: expression || '^', literal: requiredLiteral(pattern) }
}

/** Counts and anchors inside a repeat are dropped: C libraries are slow or wrong on them. */
function loosen(pattern: Pattern, inRepeat: boolean): string {
  switch (pattern.kind) {
    case 'char':
      return character(pattern.set)
    case 'boundary':
      if (inRepeat) return ''
      return pattern === START ? '^(\xef\xbb\xbf)?' : pattern === END ? '$' : ''
    case 'sequence': {
      let expression = ''
      for (const part of pattern.parts) {
        const next = loosen(part, inRepeat)
        if (expression.length + next.length > MAX_EXPRESSION_BYTES) return expression + ANYTHING
        expression += next
      }
      return expression
    }
    case 'choice': {
      const branches = pattern.parts.map((part) => loosen(part, inRepeat))
      const either = branches.filter(Boolean).join('|')
      if (either.length > MAX_EXPRESSION_BYTES) return ANYTHING
      return either && `(${either})${branches.includes('') ? '?' : ''}`
    }
    case 'repeat': {
      const { body, min, max } = pattern
      const once = loosen(body, true)
      if (once === '') return ''
      if (max <= 1) return min === 1 ? once : `(${once})?`
      const copies = inRepeat ? 1 : Math.min(MAX_COPIES, Math.floor(2_000 / once.length))
      const required = once.repeat(Math.min(min, copies))
      if (min === max && min <= copies) return required
      const bytes = body.kind === 'char' && !body.set.beyondAscii
      return required + (bytes ? bracket(body.set, '\x80-\xff') : `(${once})`) + '*'
    }
  }
}

function character(set: CharSet): string {
  const all = members(set)
  if (!all) return `${bracket(set, '\xc2-\xf4')}[\x80-\xbf]*`
  const forms = all.filter((code) => code >= 0x80).map((c) => toBytes(String.fromCodePoint(c)))
  if (all.length === 1 && all[0]! > 0 && all[0]! < 0x80)
    return String.fromCharCode(all[0]!).replace(/[\\^$.*+?()[{|]/, '\\$&')
  if (forms.length < all.length) forms.push(bracket(set, ''))
  return forms.length === 1 ? forms[0]! : `(${forms.join('|') || '.'})`
}

/** A POSIX bracket has no escapes: `]` must come first, `^` not first, and `-` last. */
function bracket(set: CharSet, highBytes: string): string {
  const present = String.fromCharCode(...ASCII.filter((c) => c > 0 && c !== 10 && set.has(c)))
  const pick = (special: string): string => (present.includes(special) ? special : '')
  const plain = present.replace(/[[\]^-]/g, '') + highBytes + (set.has(0) ? '\xff' : '')
  const inside = pick(']') + plain + pick('[') + pick('^') + pick('-')
  return inside === '' || inside.startsWith('^') ? '.' : `[${inside}]`
}

/** The longest run of printable ASCII that every match contains. */
function requiredLiteral(pattern: Pattern): string {
  const spell = (part: Pattern): string => {
    if (part.kind === 'sequence') return part.parts.map(spell).join('')
    const all = part.kind === 'char' ? members(part.set) : undefined
    return all?.length === 1 ? String.fromCodePoint(all[0]!) : '\n'
  }
  const runs = spell(pattern).match(/[ -~]{1,200}/g) ?? []
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '')
}
