import { lastLine } from '../printable.ts'
import { Queue } from '../queue.ts'
import type { Channel } from '../ssh/connection.ts'
import type { Argument, Dialect } from './dialect.ts'
import { LinkError } from './errors.ts'
import { frameReader, type Reply } from './frames.ts'

/** Small enough that a slow uplink still acknowledges a piece between heartbeats. */
const PIECE_BYTES = 128 * 1024
const PIECES_IN_FLIGHT = 12

export interface LaneOptions {
  machineName: string
  dialect: Pick<Dialect, 'request'>
  mark: string
  /** A frame that answers no request, such as a job's end. */
  onNotice(name: string, reply: Reply): void
}

/** A resident shell on one channel, which answers requests in the order sent. */
export class Lane {
  /** Settles with the reason, once. */
  readonly ended: Promise<LinkError>
  /** Grows with every sign of life. */
  bytesReceived = 0
  /** Of the latest ping. */
  roundTripMs: number | undefined

  readonly #channel: Channel
  readonly #options: LaneOptions
  readonly #pending = new Map<string, PromiseWithResolvers<Reply>>()
  readonly #ending = Promise.withResolvers<LinkError>()
  readonly #uploads = new Queue()
  #endReason: string | undefined
  #lastId = 0

  constructor(channel: Channel, options: LaneOptions) {
    this.#channel = channel
    this.#options = options
    this.ended = this.#ending.promise
    const read = frameReader(options.mark, (name, reply) => this.#dispatch(name, reply))
    channel.stdout.on('data', (chunk: Buffer) => {
      this.bytesReceived += chunk.length
      try {
        if (this.#endReason === undefined) read(chunk)
      } catch (error) {
        this.end((error as Error).message)
      }
    })
    channel.stderr.resume()
    channel.stdin.on('error', () => this.end('the connection closed'))
    void channel.closed.then(() => this.end('the connection closed'))
  }

  /** A buffer reaches the far side as two arguments: how many pieces went ahead, and the rest. */
  async request(operation: string, args: readonly Argument[] = []): Promise<Reply> {
    const payload = args.find((argument) => Buffer.isBuffer(argument))
    const ahead = Math.max(0, Math.ceil((payload?.length ?? 0) / PIECE_BYTES) - 1)
    const finalArgs = args.flatMap((argument): Argument[] =>
      argument === payload ? [ahead, payload.subarray(ahead * PIECE_BYTES)] : [argument],
    )
    if (payload === undefined || ahead === 0) return this.#send(operation, finalArgs)

    // The far side holds the pieces of one payload at a time.
    const upload = this.#uploads.run(async () => {
      const replies: Promise<unknown>[] = []
      for (let index = 0; index < ahead; index++) {
        await replies[index - PIECES_IN_FLIGHT]
        const piece = payload.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES)
        // A failure here ends the lane, which the final request then reports.
        replies.push(this.#send('hold', [index, piece]).catch(() => undefined))
      }
      return { reply: this.#send(operation, finalArgs) }
    })
    return (await upload).reply
  }

  async ping(): Promise<number> {
    const start = performance.now()
    await this.#send('ping', [])
    this.roundTripMs = performance.now() - start
    return this.roundTripMs
  }

  end(reason: string): void {
    if (this.#endReason !== undefined) return
    this.#endReason = reason
    for (const request of this.#pending.values()) request.reject(this.#lost(true))
    this.#pending.clear()
    this.#ending.resolve(this.#lost(false))
  }

  async #send(operation: string, args: readonly Argument[]): Promise<Reply> {
    if (this.#endReason !== undefined) throw this.#lost(false)
    const id = String(++this.#lastId)
    const bytes = this.#options.dialect.request(id, operation, args)
    const reply = Promise.withResolvers<Reply>()
    this.#pending.set(id, reply)
    this.#channel.stdin.write(bytes)
    return reply.promise
  }

  #dispatch(name: string, reply: Reply): void {
    // A `!` marks a request that the far side could not carry through.
    const id = name.replace(/^!/, '')
    const request = this.#pending.get(id)
    this.#pending.delete(id)
    if (request === undefined) this.#options.onNotice(name, reply)
    else if (id === name) request.resolve(reply)
    else request.reject(new Error(`On ${this.#options.machineName}: ${lastLine(reply.text())}`))
  }

  #lost(sent: boolean): LinkError {
    return new LinkError(`The link to ${this.#options.machineName} dropped: ${this.#endReason}.`, {
      sent,
    })
  }
}
