/** The largest piece of a reply or a payload. At 2 Mbit/s it takes 130 ms. */
export const PIECE_BYTES = 32 * 1024
/** One on the link and one waiting for it. */
const FEWEST_PIECES = 2
/** How long a small call may wait behind pieces, on a link that carries more than those two. */
const QUEUE_MS = 150

/**
 * How many pieces may be on their way in one direction: as many as have just arrived in a round
 * trip and a short queue. That grows until the link is full, and no further.
 */
export class Window {
  readonly #roundTripMs: () => number
  #arrivals: number[] = []

  constructor(roundTripMs: () => number) {
    this.#roundTripMs = roundTripMs
  }

  /** How far back arrivals count. */
  get spanMs(): number {
    return this.#roundTripMs() + QUEUE_MS
  }

  get pieces(): number {
    const since = performance.now() - this.spanMs
    this.#arrivals = this.#arrivals.filter((time) => time > since)
    return Math.max(FEWEST_PIECES, this.#arrivals.length)
  }

  noteArrival(): void {
    this.#arrivals.push(performance.now())
  }
}

/** Keeps the machine supplied with a window of credits, each of which lets it send one piece. */
export class Credits {
  readonly #window: Window
  readonly #send: (pieces: number) => void
  #given = 0
  #idleTimer: NodeJS.Timeout | undefined

  constructor(window: Window, send: (pieces: number) => void) {
    this.#window = window
    this.#send = send
  }

  /** The link may be slower by the next large reply, so a pause takes the spare credits back. */
  reset(): void {
    this.#bringTo(FEWEST_PIECES)
  }

  noteSpent(): void {
    this.#window.noteArrival()
    this.#bringTo(Math.max(--this.#given, this.#window.pieces))
    clearTimeout(this.#idleTimer)
    this.#idleTimer = setTimeout(() => this.reset(), 2 * this.#window.spanMs).unref()
  }

  #bringTo(pieces: number): void {
    if (pieces !== this.#given) this.#send(pieces - this.#given)
    this.#given = pieces
  }
}
