import { INVALID_BYTE, WORD } from './pattern.ts'
import type { Boundary, CharSet, Pattern, Side } from './pattern.ts'

const MAX_NODES = 300_000
const MAX_CACHE_ENTRIES = 500_000
const WORK_PER_SLICE = 500_000
const MAX_SLICES_AT_ONCE = 40
const END_OF_TEXT = -1
export const NO_MATCH = -1

interface Node {
  id: number
  next: Node[]
  reads?: CharSet
  holds?: Boundary
  accepts?: number
  visit?: number
}

interface State {
  nodes: Node[]
  before: Side
  /** By character: the state it leads to, or the answer. */
  moves: Map<number, State | number>
}

/**
 * Matches many patterns at once in time linear in the text, as ripgrep does: a DFA, built as the
 * text calls for it. `RegExp` backtracks, so one careless pattern would freeze the hub.
 */
export class Automaton {
  #nodeCount = 0
  #cacheEntries = 0
  #work = 0
  readonly #entries: Node[]
  readonly #states = new Map<string, State>()

  constructor(patterns: readonly Pattern[]) {
    this.#entries = patterns.map((pattern, accepts) =>
      this.#compile(pattern, this.#node([], { accepts })),
    )
  }

  /** The index of the last pattern among those that match soonest, or `NO_MATCH`. */
  match(text: string): number {
    const slices = this.matchInSlices(text)
    for (let count = 0; count < MAX_SLICES_AT_ONCE; count++) {
      const slice = slices.next()
      if (slice.done) return slice.value
    }
    throw new Error('the globs and ignore rules are too complex to match')
  }

  /** `match` for long texts: yields whenever other work deserves a turn. */
  *matchInSlices(text: string): Generator<void, number> {
    let state = this.#state([], 'edge')
    let pauseAt = this.#work + WORK_PER_SLICE
    for (let at = 0; ;) {
      const code = text.codePointAt(at) ?? END_OF_TEXT
      const move = state.moves.get(code) ?? this.#learn(state, code)
      if (typeof move === 'number') return move
      state = move
      at += code > 0xffff ? 2 : 1
      if (++this.#work < pauseAt) continue
      yield
      pauseAt = this.#work + WORK_PER_SLICE
    }
  }

  #learn(state: State, code: number): State | number {
    const after = sideOf(code)
    const visit = ++this.#work
    const pending = this.#entries.concat(state.nodes)
    const reached = new Set<Node>()
    let accepted = NO_MATCH
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.visit === visit) continue
      node.visit = visit
      this.#work += 4
      accepted = Math.max(accepted, node.accepts ?? NO_MATCH)
      if (node.reads) {
        if (code !== END_OF_TEXT && code !== INVALID_BYTE && node.reads.has(code))
          reached.add(node.next[0]!)
      } else if (node.holds?.(state.before, after) ?? true) {
        for (const next of node.next) pending.push(next)
      }
    }
    if (++this.#cacheEntries > MAX_CACHE_ENTRIES) {
      this.#states.clear()
      this.#cacheEntries = 0
    }
    const finished = accepted !== NO_MATCH || code === END_OF_TEXT
    const move = finished ? accepted : this.#state([...reached], after)
    state.moves.set(code, move)
    return move
  }

  #state(nodes: Node[], before: Side): State {
    const key =
      nodes.length > 0
        ? before +
          Int32Array.from(nodes, ({ id }) => id)
            .sort()
            .join()
        : before
    let state = this.#states.get(key)
    if (!state) {
      this.#states.set(key, (state = { nodes, before, moves: new Map() }))
      this.#cacheEntries += nodes.length + 20
    }
    return state
  }

  /** The node from which `pattern` leads on to `next`. */
  #compile(pattern: Pattern, next: Node): Node {
    switch (pattern.kind) {
      case 'char':
        return this.#node([next], { reads: pattern.set })
      case 'boundary':
        return this.#node([next], { holds: pattern.holds })
      case 'sequence':
        return pattern.parts.reduceRight((rest, part) => this.#compile(part, rest), next)
      case 'choice':
        return this.#node(pattern.parts.map((part) => this.#compile(part, next)))
      case 'repeat': {
        const { body, min, max } = pattern
        let entry = this.#node([next])
        if (max === Infinity) entry.next.push(this.#compile(body, entry))
        else for (let n = min; n < max; n++) entry = this.#node([this.#compile(body, entry), next])
        for (let n = 0; n < min; n++) entry = this.#node([this.#compile(body, entry)])
        return entry
      }
    }
  }

  #node(next: Node[], role?: Partial<Node>): Node {
    if (this.#nodeCount === MAX_NODES) throw new Error('compiled pattern exceeds the size limit')
    return { id: this.#nodeCount++, next, visit: 0, ...role }
  }
}

const wordCharacter = new RegExp(`[${WORD}]`, 'u')

function sideOf(code: number): Side {
  if (code === END_OF_TEXT) return 'edge'
  if (code === INVALID_BYTE) return 'invalid'
  if (!wordCharacter.test(String.fromCodePoint(code))) return 'other'
  return code < 0x80 ? 'ascii-word' : 'word'
}
