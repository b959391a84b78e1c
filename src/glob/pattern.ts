/** What regexes and globs are both parsed into. */
export type Pattern =
  | { kind: 'char'; set: CharSet }
  | { kind: 'boundary'; holds: Boundary }
  | { kind: 'sequence' | 'choice'; parts: Pattern[] }
  | { kind: 'repeat'; body: Pattern; min: number; max: number }

export interface CharSet {
  has(code: number): boolean
  /** Every non-ASCII character that might be a member, where those are few. */
  beyondAscii?: number[] | undefined
}

/** What lies on one side of a position in a text. */
export type Side = 'edge' | 'ascii-word' | 'word' | 'other' | 'invalid'
export type Boundary = (before: Side, after: Side) => boolean

export const START: Pattern = { kind: 'boundary', holds: (before) => before === 'edge' }
export const END: Pattern = { kind: 'boundary', holds: (_, after) => after === 'edge' }

/** Stands in a text for a byte that is not UTF-8. As a lone surrogate, it is no real character. */
export const INVALID_BYTE = 0xdc00

/** The inside of a bracket expression for ripgrep's `\w`. */
export const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`

export const sequence = (...parts: Pattern[]): Pattern => ({ kind: 'sequence', parts })
export const choice = (...parts: Pattern[]): Pattern => ({ kind: 'choice', parts })
export const repeat = (body: Pattern, min: number, max = Infinity): Pattern => ({
  kind: 'repeat',
  body,
  min,
  max,
})
