import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Asker } from '../ssh/askpass.ts'
import type { SshConnection } from '../ssh/connection.ts'
import { SshError } from '../ssh/errors.ts'
import { dial, type Line, type LinkSettings } from './dial.ts'
import { LinkError, wasCutOff } from './errors.ts'
import type { Facts, Greeting } from './facts.ts'
import type { Reply } from './frames.ts'
import type { Requests, Results } from './lane.ts'
import { goodbye } from './protocol/lane.ts'
import type { Request } from './protocol/request.ts'
import { settlesWithin, unlessAborted } from './waiting.ts'

export type LinkState = 'idle' | 'connecting' | 'connected' | 'reconnecting' | 'failed'

interface LinkEvents {
  state: []
  /** A new lane is ready, and no request has used it yet. */
  line: [line: Line]
  notice: [name: string, reply: Reply]
}

/** After a drop, calls wait this long for the link. Later ones fail at once until it is back. */
const PATIENCE_MS = 15_000
/** dsh probes in bursts: one failed dial answers for all of a burst. */
const FAILURE_ANSWERS_FOR_MS = 1000
const FIRST_BACK_OFF_MS = 250
const LONGEST_BACK_OFF_MS = 30_000
const LONGEST_BACK_OFF_WHILE_WANTED_MS = 3000
const ATTEMPTS = 3
const MIN_FAR_ROUND_TRIP_MS = 10

/** One machine's live connection: dials on demand, and again by itself after a drop. */
export class Link extends EventEmitter<LinkEvents> {
  state: LinkState = 'idle'
  error: Error | undefined
  /** Requests that travel together count once. */
  requestCount = 0

  readonly #settings: () => LinkSettings
  readonly #asker: () => Asker | undefined
  readonly #session = randomBytes(5).toString('hex')
  #current: Line | undefined
  #greeting: Greeting | undefined
  #dialing: Promise<Line> | undefined
  #hangUp = new AbortController()
  #redialTimer: NodeJS.Timeout | undefined
  #waiters = 0
  #failures = 0
  #failedAt = -Infinity
  /** By the calendar, which goes on while the hub sleeps. */
  #downSince = Infinity
  #droppedAt = -Infinity
  #closed = false

  constructor(settings: () => LinkSettings, asker: () => Asker | undefined) {
    super()
    this.setMaxListeners(0)
    this.#settings = settings
    this.#asker = asker
  }

  get machineName(): string {
    return this.#settings().name
  }

  /** From the latest lane, even if that has ended. */
  get facts(): Facts | undefined {
    return this.#greeting?.facts
  }

  get hasGzip(): boolean {
    return this.#greeting?.packs ?? false
  }

  get connection(): SshConnection | undefined {
    return this.#current?.connection
  }

  get roundTripMs(): number | undefined {
    return this.#current?.lane.roundTripMs
  }

  /** Whether the lease has had time to run out since the last line was heard from. */
  get outlastedLease(): boolean {
    return Date.now() - this.#downSince >= this.#settings().leaseSeconds * 1000
  }

  /** The live line, after one shared dial if there is none. */
  async line(signal?: AbortSignal): Promise<Line> {
    while (this.#current === undefined) {
      if (this.#closed) throw LinkError.closed(this.machineName)
      const patient = this.state === 'reconnecting' && since(this.#droppedAt) < PATIENCE_MS
      const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS
      const needsPerson = this.error instanceof SshError && this.error.needsPerson
      if (this.error && (needsPerson || (justFailed && !patient))) throw this.error
      try {
        await unlessAborted(this.#dialOnce(), signal)
      } catch (error) {
        if (!patient || this.state !== 'reconnecting' || signal?.aborted) throw error
        await unlessAborted(sleep(FAILURE_ANSWERS_FOR_MS / 2), signal)
      }
    }
    return this.#current
  }

  /**
   * Sends a request at most once, unless it is repeatable. If the link drops first, the LinkError
   * says whether it had been sent. The signal also ends the work on the machine.
   */
  call<Result>(request: Request<Result>, signal?: AbortSignal): Promise<Result> {
    return this.callInOrder([request], signal)[0]
  }

  /** One round trip, in which each request starts when the one before it has been answered. */
  callInOrder<const Sent extends Requests>(requests: Sent, signal?: AbortSignal): Results<Sent> {
    const results = this.#send(requests, signal, ATTEMPTS)
    // A caller may wait for only some of them.
    for (const result of results) result.catch(() => undefined)
    return results as Results<Sent>
  }

  async ping(): Promise<number> {
    return (await this.line()).lane.ping()
  }

  /** A machine that answers sooner is taken to be on a fast network. */
  async isFar(): Promise<boolean> {
    return (this.roundTripMs ?? (await this.ping())) >= MIN_FAR_ROUND_TRIP_MS
  }

  /** False if it cannot be dialled, or stays silent for the time. */
  async answers(silenceMs: number): Promise<boolean> {
    const ping = this.ping().then(Number.isFinite, () => false)
    for (let heard = this.#current?.lane.bytesReceived; !(await settlesWithin(ping, silenceMs));) {
      if (heard === (heard = this.#current?.lane.bytesReceived)) return false
    }
    return ping
  }

  /** Until the returned function is called, a link that is down is redialled every few seconds. */
  keepUp(): () => void {
    if (this.#waiters++ === 0 && this.state === 'reconnecting') this.dial()
    return () => {
      this.#waiters--
    }
  }

  /** Dials if need be. The outcome shows in `state`. */
  dial(): void {
    this.line().catch(() => undefined)
  }

  /** Waits for a change of state, or for `or`. With `dial`, it brings that change about. */
  async nextChange(options: { dial: boolean; or: Promise<unknown> }): Promise<void> {
    const listening = new AbortController()
    const changed = once(this, 'state', { signal: listening.signal }).catch(() => undefined)
    const release = options.dial ? this.keepUp() : undefined
    if (options.dial && this.state === 'idle') this.dial()
    await Promise.race([changed, options.or])
    listening.abort()
    release?.()
  }

  /** A person asked, so even a refused login is tried again. A live line stays. */
  async retry(): Promise<Facts> {
    if (this.#closed) throw LinkError.closed(this.machineName)
    return (this.#current ?? (await this.#dialOnce())).facts
  }

  /** The same, with a new login in any case. If that fails, redialling goes on. */
  async reconnect(): Promise<Facts> {
    const wasWanted = this.state === 'connected' || this.state === 'reconnecting'
    await this.disconnect()
    if (wasWanted && this.state === 'idle') this.#enter('reconnecting')
    return this.retry()
  }

  /** Forgets a failure that new settings may have cured. */
  forgetFailure(): void {
    if (this.state === 'failed') this.#enter('idle')
  }

  /** Commands and jobs go on. The next call dials again. */
  async disconnect(): Promise<void> {
    const line = this.#current
    this.#current = undefined
    this.#hangUp.abort()
    this.#hangUp = new AbortController()
    this.#enter('idle')
    await this.#dialing?.catch(() => undefined)
    if (line === undefined) return
    line.lane.end('it was disconnected')
    // With the end of its input the lane goes at once, even if the far sshd is slow to notice.
    line.connection.first.stdin.end()
    await settlesWithin(line.connection.first.closed, 2 * (line.lane.roundTripMs ?? 0) + 200)
    await line.connection.close()
  }

  /** Removes this hub's folder from the machine, if that can be reached in time, and asks `last`. */
  async close<Result>(
    timeoutMs: number,
    last?: Request<Result>,
  ): Promise<{ wasReached: boolean; answer?: Result }> {
    const farewell: { wasReached: boolean; answer?: Result } = { wasReached: false }
    if (this.facts?.stateDir !== undefined && !this.#closed) {
      const calls = [
        this.call(goodbye()).then(() => (farewell.wasReached = true)),
        ...(last ? [this.call(last).then((answer) => (farewell.answer = answer))] : []),
      ]
      await settlesWithin(Promise.allSettled(calls), timeoutMs)
    }
    this.#closed = true
    await this.disconnect()
    return farewell
  }

  #send(requests: Requests, signal: AbortSignal | undefined, attempts: number): Promise<unknown>[] {
    this.requestCount++
    const sending = this.line(signal).then(({ lane }) => lane.callInOrder(requests, signal))
    const mayRepeat = attempts > 1 && requests.every((request) => request.repeatable)
    let again: Promise<unknown>[] | undefined
    return requests.map((_, index) =>
      sending
        .then((results) => results[index])
        .catch((error: unknown) => {
          if (!mayRepeat || !wasCutOff(error)) throw error
          again ??= this.#send(requests, signal, attempts - 1)
          for (const result of again) result.catch(() => undefined)
          return again[index]
        }),
    )
  }

  #dialOnce(): Promise<Line> {
    this.#dialing ??= this.#open().finally(() => (this.#dialing = undefined))
    return this.#dialing
  }

  async #open(): Promise<Line> {
    const { signal } = this.#hangUp
    const recovering = this.state === 'reconnecting'
    clearTimeout(this.#redialTimer)
    if (!recovering) this.#enter('connecting')
    try {
      const line = await dial({
        currentSettings: this.#settings,
        asker: this.#asker(),
        session: this.#session,
        previous: this.#greeting,
        signal,
        onNotice: (name, reply) => this.emit('notice', name, reply),
      })
      this.#greeting = line
      if (signal.aborted) await line.connection.close()
      signal.throwIfAborted()
      this.#adopt(line)
      return line
    } catch (error) {
      if (signal.aborted) throw LinkError.disconnected(this.machineName)
      this.#failedAt = performance.now()
      const passing = error instanceof SshError ? error.retryable : error instanceof LinkError
      if (passing && (recovering || this.#waiters > 0)) this.#redialLater(error as Error)
      else this.#enter('failed', error as Error)
      throw error
    }
  }

  #adopt(line: Line): void {
    const adoptedAt = performance.now()
    this.#current = line
    void line.lane.ended.then(async (error) => {
      this.#downSince = line.lane.heardAt
      if (this.#current !== line) return
      this.#current = undefined
      this.#droppedAt = performance.now()
      // A link that drops as soon as it is up must back off too.
      if (since(adoptedAt) > PATIENCE_MS) this.#failures = 0
      this.#redialLater(error)
      await line.connection.close()
    })
    this.emit('line', line)
    this.#enter('connected')
  }

  #redialLater(error: Error): void {
    this.#enter('reconnecting', error)
    const longestMs = this.#waiters > 0 ? LONGEST_BACK_OFF_WHILE_WANTED_MS : LONGEST_BACK_OFF_MS
    const backOffMs = Math.min(FIRST_BACK_OFF_MS * (2 ** this.#failures++ - 1), longestMs)
    // The failure is kept in `error`.
    const redial = (): void => void this.#dialOnce().catch(() => undefined)
    this.#redialTimer = setTimeout(redial, backOffMs * (0.75 + Math.random() / 4)).unref()
  }

  #enter(state: LinkState, error?: Error): void {
    clearTimeout(this.#redialTimer)
    this.state = state
    this.error = error
    this.emit('state')
  }
}

function since(time: number): number {
  return performance.now() - time
}
