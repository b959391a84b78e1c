/** A repeatable generator (xorshift32). Set SEED to explore, or to replay a failure. */
export class Random {
  readonly seed: number
  #state: number

  constructor(seed = Number(process.env.SEED ?? 1)) {
    this.seed = seed
    // Spread small seeds over all bits, and avoid zero, which xorshift never leaves.
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1
  }

  /** From 0 up to but not including 1. */
  next(): number {
    this.#state ^= this.#state << 13
    this.#state ^= this.#state >>> 17
    this.#state ^= this.#state << 5
    return (this.#state >>> 0) / 2 ** 32
  }

  /** Both ends included. */
  int(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1))
  }

  chance(probability: number): boolean {
    return this.next() < probability
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.int(0, items.length - 1)]!
  }

  bytes(length: number): Buffer {
    return Buffer.from(Uint8Array.from({ length }, () => this.int(0, 255)))
  }

  /** `length` pieces, by default of those that break quoting. */
  text(length: number, pieces: ArrayLike<string> = AWKWARD): string {
    return Array.from({ length }, () => this.pick(pieces)).join('')
  }
}

const AWKWARD = [...'aZ09 \t\n\r\'"`$\\!*?[]{}()<>|&;#~%=-.,:é中'.split(''), '🙂']
