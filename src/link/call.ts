import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { MAX_REPLY_BYTES, type Frame, Reply } from './frames.ts'
import type { Request } from './protocol/request.ts'

/** One request, from its sending to the last piece of its reply. */
export class Call<Result = unknown> {
  readonly id: number
  readonly request: Request<Result>
  readonly result: Promise<Result>
  /** When it was last seen to get on. */
  heardAt = 0

  readonly #outcome = Promise.withResolvers<Result>()
  readonly #pieces: Buffer[] = []
  #bytes = 0
  #runsOfPieces = 0

  constructor(id: number, request: Request<Result>) {
    this.id = id
    this.request = request
    this.result = this.#outcome.promise
    // Of calls that were sent together, a caller may wait for only some.
    this.result.catch(() => undefined)
  }

  get hasPieces(): boolean {
    return this.#pieces.length > 0
  }

  addPiece({ kind, body }: Frame): void {
    this.#bytes += body.length
    if (this.#bytes > MAX_REPLY_BYTES) throw new Error('it sent a reply of more than 128 MiB')
    if (kind === 'piece') this.#runsOfPieces++
    this.#pieces.push(body)
  }

  /** Throws the machine's own words if the reply is an error. */
  async finish(mark: string, rest: Buffer, packed: boolean): Promise<void> {
    let bulk: Buffer = Buffer.concat(this.#pieces)
    if (packed && this.hasPieces) {
      bulk = await promisify(gunzip)(bulk, { maxOutputLength: MAX_REPLY_BYTES })
    }
    const reply = new Reply(mark, Buffer.concat([bulk, rest]), this.#runsOfPieces)
    this.#outcome.resolve(this.request.read(reply))
  }

  fail(error: unknown): void {
    this.#outcome.reject(error)
  }
}
