import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { lastLine } from '../printable.ts'
import type { Channel } from '../ssh/connection.ts'
import { Call } from './call.ts'
import type { Dialect, Step } from './dialect.ts'
import { LinkError } from './errors.ts'
import { frameReader, Reply, type Frame } from './frames.ts'
import { cancel, credit, hold, ping, release } from './protocol/lane.ts'
import type { Request } from './protocol/request.ts'
import { Uploads } from './uploads.ts'
import { Credits, PIECE_BYTES, Window } from './window.ts'

/** Long enough for a disk to spin up or an automounter to finish. */
const PATIENCE_MS = 20_000
/** Below this, starting gzip on the machine takes longer than the bytes do. */
const WORTH_PACKING_BYTES = 2048

export interface LaneOptions {
  machineName(): string
  /** It is not known until the far side has answered. */
  dialect(): Dialect
  mark: string
  /** A frame that answers no request, such as the news of a command. */
  onNotice(name: string, reply: Reply): void
}

export type Requests = readonly [Request<unknown>, ...Request<unknown>[]]
export type Results<Sent extends Requests> = {
  [Index in keyof Sent]: Promise<ReturnType<Sent[Index]['read']>>
}

/** A resident shell on one channel, which works on many requests at once. */
export class Lane {
  /** Settles with the reason, once. */
  readonly ended: Promise<LinkError>
  /** Grows with every sign of life. */
  bytesReceived = 0
  /** When the last of them came, by the calendar. */
  heardAt = Date.now()
  /** Of the latest ping. */
  roundTripMs: number | undefined

  readonly #channel: Channel
  readonly #options: LaneOptions
  readonly #pending = new Map<number, Call>()
  /** The numbers under which the far side remembers its workers. Small ones are used again. */
  readonly #workers = new Set<number>()
  readonly #ending = Promise.withResolvers<LinkError>()
  readonly #uploads = new Uploads(this.#newWindow())
  readonly #credits = new Credits(this.#newWindow(), (pieces) => this.#order(credit(pieces)))
  #quickestMs = Infinity
  #packs = false
  #endReason: string | undefined
  #lastId = 0

  constructor(channel: Channel, options: LaneOptions) {
    this.#channel = channel
    this.#options = options
    this.ended = this.#ending.promise
    const read = frameReader(options.mark, (frame) => this.#dispatch(frame))
    channel.stdout.on('data', (chunk: Buffer) => {
      this.bytesReceived += chunk.length
      this.heardAt = Date.now()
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

  /** Waits for the reply to a request that was sent with the lane's program, under the id 0. */
  expect<Result>(request: Request<Result>): Promise<Result> {
    const call = new Call<unknown>(0, request)
    this.#pending.set(call.id, call)
    return call.result as Promise<Result>
  }

  /** Lets large replies flow. `packs` says whether the far side has gzip and base64. */
  open(packs: boolean): void {
    this.#packs = packs
    this.#credits.reset()
  }

  call<Result>(request: Request<Result>, signal?: AbortSignal): Promise<Result> {
    return this.callInOrder([request], signal)[0]
  }

  /**
   * One round trip, in which each request starts when the one before it has been answered. If one
   * fails, so does the rest. Only the first may have a payload.
   */
  callInOrder<const Sent extends Requests>(requests: Sent, signal?: AbortSignal): Results<Sent> {
    const calls = requests.map((request) => new Call(++this.#lastId, request))
    this.#carryOut(calls as [Call, ...Call[]], signal).catch((error: unknown) => {
      for (const call of calls) call.fail(error)
    })
    return calls.map((call) => call.result) as Results<Sent>
  }

  async ping(): Promise<number> {
    const start = performance.now()
    await this.call(ping())
    this.roundTripMs = performance.now() - start
    return this.roundTripMs
  }

  end(reason: string): void {
    if (this.#endReason !== undefined) return
    this.#endReason = reason
    for (const call of this.#pending.values()) call.fail(this.#lost(true))
    this.#pending.clear()
    this.#ending.resolve(this.#lost(false))
  }

  async #carryOut(calls: [Call, ...Call[]], signal: AbortSignal | undefined): Promise<void> {
    const steps = calls.map(({ id, request }): Step => ({ id, ...request }))
    const [first] = calls
    const { payload, args } = first.request
    if (payload !== undefined) {
      const more = await this.#sendAhead(first.id, payload, signal)
      steps[0] = { ...first.request, id: first.id, args: { ...args, ...more } }
    }
    this.#checkWanted(signal)
    let worker = 0
    while (this.#workers.has(worker)) worker++
    this.#channel.stdin.write(this.#options.dialect().requests(steps, worker))
    this.#workers.add(worker)
    for (const call of calls) this.#pending.set(call.id, call)

    const abort = (): void => calls.forEach((call) => call.fail(signal?.reason))
    if (!first.request.isSeenThrough) signal?.addEventListener('abort', abort, { once: true })
    try {
      for (const call of calls) await this.#await(call, call === first)
    } finally {
      signal?.removeEventListener('abort', abort)
      const unanswered = calls.map(({ id }) => id).filter((id) => this.#pending.delete(id))
      if (unanswered.length > 0) this.#order(cancel(worker, unanswered))
      this.#workers.delete(worker)
    }
  }

  /** Returns the arguments that tell the far side where its payload is. */
  async #sendAhead(
    id: number,
    raw: Buffer,
    signal: AbortSignal | undefined,
  ): Promise<Step['args']> {
    const packed = this.#packs && raw.length >= WORTH_PACKING_BYTES
    const payload = packed ? this.#options.dialect().packedPayload(await promisify(gzip)(raw)) : raw
    const held = Uploads.piecesAhead(payload)
    try {
      await this.#uploads.sendAhead(payload, (index, piece) => {
        this.#checkWanted(signal)
        return this.call(hold(id, index, piece))
      })
      this.#checkWanted(signal)
    } catch (error) {
      this.#order(release(id, held))
      throw error
    }
    return { id, held, packed, rest: payload.subarray(held * PIECE_BYTES) }
  }

  /** Fails a call that stands still while the lane answers pings. */
  async #await(call: Call, isFirst: boolean): Promise<void> {
    const { inLane, operation, path = operation, patienceMs = PATIENCE_MS } = call.request
    const patience = typeof patienceMs === 'number' ? () => patienceMs : patienceMs
    const leftMs = (): number => call.heardAt + patience() - performance.now()
    const startedAt = (call.heardAt = performance.now())
    let timer: NodeJS.Timeout | undefined
    const check = async (): Promise<void> => {
      if (leftMs() <= 0) await this.ping().catch(() => undefined)
      if (!this.#pending.has(call.id)) return
      if (leftMs() > 0) timer = setTimeout(() => void check(), leftMs())
      else call.fail(LinkError.hung(this.#name, path, Math.round(patience() / 1000)))
    }
    if (!inLane && patienceMs !== Infinity) void check()
    await call.result.finally(() => clearTimeout(timer))
    if (isFirst) this.#quickestMs = Math.min(this.#quickestMs, performance.now() - startedAt)
  }

  #dispatch(frame: Frame): void {
    const { mark } = this.#options
    if (frame.kind === 'notice') {
      return this.#options.onNotice(frame.name, new Reply(mark, frame.body))
    }
    if (frame.kind === 'paid') this.#notePaidPiece()
    const call = this.#pending.get(Number(frame.name))
    if (call === undefined) return
    call.heardAt = performance.now()
    if (frame.kind !== 'reply') return call.addPiece(frame)
    this.#pending.delete(call.id)
    call.finish(mark, frame.body, this.#packs).catch((error: Error) => {
      call.fail(LinkError.failed(this.#name, lastLine(error.message)))
    })
  }

  #notePaidPiece(): void {
    this.#credits.noteSpent()
    // A reply that waits for its turn is not hung.
    for (const call of this.#pending.values()) if (call.hasPieces) call.heardAt = performance.now()
  }

  /** Sends a request that gets no reply. */
  #order(request: Request): void {
    if (this.#endReason !== undefined) return
    this.#channel.stdin.write(this.#options.dialect().requests([{ ...request, id: 'none' }], 0))
  }

  #checkWanted(signal: AbortSignal | undefined): void {
    signal?.throwIfAborted()
    if (this.#endReason !== undefined) throw this.#lost(false)
  }

  #newWindow(): Window {
    return new Window(() => (this.#quickestMs === Infinity ? 0 : this.#quickestMs))
  }

  get #name(): string {
    return this.#options.machineName()
  }

  #lost(sent: boolean): LinkError {
    return LinkError.dropped(this.#name, this.#endReason ?? '', sent)
  }
}
