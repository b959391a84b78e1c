import { Queue } from '../queue.ts'
import { PIECE_BYTES, type Window } from './window.ts'

/** Sends large payloads in pieces, which take turns and never fill the link's queue. */
export class Uploads {
  readonly #window: Window
  readonly #turns = new Queue()
  readonly #onTheirWay = new Set<Promise<unknown>>()

  constructor(window: Window) {
    this.#window = window
  }

  /** How many pieces go ahead of the request, which carries the rest itself. */
  static piecesAhead(payload: Buffer): number {
    return Math.max(0, Math.ceil(payload.length / PIECE_BYTES) - 1)
  }

  /** `send` settles when the machine has the piece. If it throws at once, the upload ends. */
  async sendAhead(
    payload: Buffer,
    send: (index: number, piece: Buffer) => Promise<unknown>,
  ): Promise<void> {
    for (let index = 0; index < Uploads.piecesAhead(payload); index++) {
      await this.#turns.run(async () => {
        while (this.#onTheirWay.size >= this.#window.pieces) await Promise.race(this.#onTheirWay)
        const piece = payload.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES)
        const arrive = (): void => {
          this.#window.noteArrival()
          this.#onTheirWay.delete(arrival)
        }
        // A piece fails only with the lane, which the request then reports.
        const arrival = send(index, piece).then(arrive, arrive)
        this.#onTheirWay.add(arrival)
      })
    }
  }
}
