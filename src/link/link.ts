import { randomBytes } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Asker } from '../ssh/askpass.ts'
import type { SshConnection } from '../ssh/connection.ts'
import { SshError } from '../ssh/errors.ts'
import { dial, type Line, type LinkSettings } from './dial.ts'
import type { Argument } from './dialect.ts'
import { LinkError } from './errors.ts'
import type { Facts, Greeting } from './facts.ts'
import type { Reply } from './frames.ts'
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
const QUERY_ATTEMPTS = 3

/** One machine's live connection: dials on demand, and again by itself after a drop. */
export class Link extends EventEmitter<LinkEvents> {
  state: LinkState = 'idle'
  error: Error | undefined
  requestCount = 0

  readonly #settings: () => LinkSettings
  readonly #asker: () => Asker | undefined
  readonly #session = randomBytes(5).toString('hex')
  #current: Line | undefined
  #greeting: Greeting | undefined
  #dialing: Promise<Line> | undefined
  #hangUp = new AbortController()
  #redialTimer: NodeJS.Timeout | undefined
  #failures = 0
  #failedAt = -Infinity
  #droppedAt = -Infinity
  #closed = false

  constructor(settings: () => LinkSettings, asker: () => Asker | undefined) {
    super()
    this.setMaxListeners(0)
    this.#settings = settings
    this.#asker = asker
  }

  /** From the latest lane, even if that has ended. */
  get facts(): Facts | undefined {
    return this.#greeting?.facts
  }

  get connection(): SshConnection | undefined {
    return this.#current?.connection
  }

  get roundTripMs(): number | undefined {
    return this.#current?.lane.roundTripMs
  }

  /** The live line, after one shared dial if there is none. */
  async line(signal?: AbortSignal): Promise<Line> {
    while (this.#current === undefined) {
      if (this.#closed) throw new LinkError(`The link to ${this.#settings().name} is closed.`)
      const patient = this.state === 'reconnecting' && since(this.#droppedAt) < PATIENCE_MS
      const justFailed = since(this.#failedAt) < FAILURE_ANSWERS_FOR_MS
      if (this.error && (needsPerson(this.error) || (justFailed && !patient))) throw this.error
      try {
        await unlessAborted(this.#dialOnce(), signal)
      } catch (error) {
        if (!patient || this.state !== 'reconnecting') throw error
        await sleep(FAILURE_ANSWERS_FOR_MS / 2, undefined, { signal })
      }
    }
    return this.#current
  }

  /** Sent at most once. If the link drops first, the LinkError says whether it had been sent. */
  async request(operation: string, args: readonly Argument[] = []): Promise<Reply> {
    const { lane } = this.#current ?? (await this.line())
    this.requestCount++
    return lane.request(operation, args)
  }

  /** A request that changes nothing, so it can be asked again after a drop. */
  async query(operation: string, args: readonly Argument[] = []): Promise<Reply> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.request(operation, args)
      } catch (error) {
        if (!(error instanceof LinkError && error.sent) || attempt === QUERY_ATTEMPTS) throw error
      }
    }
  }

  async ping(): Promise<number> {
    return (await this.line()).lane.ping()
  }

  /** A person asked, so even a refused login is tried again. */
  async reconnect(): Promise<Facts> {
    await this.disconnect()
    return (await this.line()).facts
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

  /** Removes this hub's folder from the machine, if that can be reached in time. */
  async close(timeoutMs: number): Promise<void> {
    if (this.facts?.stateDir !== undefined && !this.#closed) {
      await settlesWithin(this.query('goodbye'), timeoutMs)
    }
    this.#closed = true
    await this.disconnect()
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
        settings: this.#settings(),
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
      if (signal.aborted) throw new LinkError(`${this.#settings().name} was disconnected.`)
      this.#failedAt = performance.now()
      const passing = error instanceof SshError ? error.retryable : error instanceof LinkError
      if (recovering && passing) this.#redialLater(error as Error)
      else this.#enter('failed', error as Error)
      throw error
    }
  }

  #adopt(line: Line): void {
    const adoptedAt = performance.now()
    this.#current = line
    void line.lane.ended.then(async (error) => {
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
    const backOffMs = Math.min(FIRST_BACK_OFF_MS * (2 ** this.#failures++ - 1), LONGEST_BACK_OFF_MS)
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

/** Trying again unasked could get the account banned, or nag someone who has just said no. */
function needsPerson(error: Error): boolean {
  return (
    error instanceof SshError &&
    ['refused-login', 'needs-person', 'host-key-unknown'].includes(error.kind)
  )
}

function since(time: number): number {
  return performance.now() - time
}
