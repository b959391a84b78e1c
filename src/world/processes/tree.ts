import { setTimeout as sleep } from 'node:timers/promises'
import type { Link } from '../../link/link.ts'
import { unlessAborted } from '../../link/waiting.ts'
import type { Outcome } from './spec.ts'

type StopSignal = 'SIGTERM' | 'SIGKILL'

/** These have the same number on Linux, macOS and the BSDs. */
const SIGNALS: Record<number, NodeJS.Signals> = {
  1: 'SIGHUP',
  2: 'SIGINT',
  3: 'SIGQUIT',
  4: 'SIGILL',
  5: 'SIGTRAP',
  6: 'SIGABRT',
  8: 'SIGFPE',
  9: 'SIGKILL',
  11: 'SIGSEGV',
  13: 'SIGPIPE',
  14: 'SIGALRM',
  15: 'SIGTERM',
}
const QUICKEST_CHECK_MS = 15
const SLOWEST_CHECK_IN_GRACE_MS = 250
const SLOWEST_CHECK_MS = 5000
const FIRST_BACK_OFF_MS = 1000
const LONGEST_BACK_OFF_MS = 30_000

/** A command with all its descendants. It keeps trying across drops until it has seen them end. */
export class ProcessTree {
  readonly gone: Promise<void>
  /** The strongest signal sent so far. */
  sent: StopSignal | undefined
  stopping = false
  isGone = false

  readonly #link: Link
  readonly #name: string
  readonly #graceMs: number
  readonly #ending = Promise.withResolvers<void>()
  readonly #root = Promise.withResolvers<number>()
  #wake = new AbortController()
  #following = false
  #members: string[] = []

  constructor(link: Link, name: string, graceMs: number) {
    this.#link = link
    this.#name = name
    this.#graceMs = graceMs
    this.gone = this.#ending.promise
  }

  /** The root leads the tree's process group or session. */
  started(root: number): void {
    // A signal to group 0 or 1 would go to the lane, or to every process of the account.
    if (!Number.isSafeInteger(root) || root <= 1) throw new Error(`${root} is not a command's PID`)
    this.#root.resolve(root)
  }

  markGone(): void {
    this.isGone = true
    this.#wake.abort()
    this.#ending.resolve()
  }

  /** TERM, then KILL once the grace is over. */
  terminate(): void {
    if (this.stopping) return
    this.stopping = true
    this.#wake.abort()
    this.follow()
  }

  /** The link is back, so there is no need to sit out a back-off. */
  resume(): void {
    this.#wake.abort()
  }

  /** Watches for the end of whatever has outlived the command. */
  follow(): void {
    if (!this.#following) void this.#root.promise.then((root) => this.#checkUntilGone(root))
    this.#following = true
  }

  waitForExit(signal?: AbortSignal): Promise<boolean> {
    if (this.isGone) return Promise.resolve(true)
    return unlessAborted(this.gone, signal).then(
      () => true,
      () => false,
    )
  }

  /** A supervisor reports a signal as a negative code, or as 128 + n where it could not tell. */
  outcome(code: number): Outcome {
    const signal = SIGNALS[code < 0 ? -code : code - 128]
    const ours = this.sent !== undefined && (signal === 'SIGTERM' || signal === this.sent)
    if (signal !== undefined && (code < 0 || ours)) return { exitCode: null, signal }
    return { exitCode: code < 0 ? 128 - code : code, signal: null }
  }

  async #checkUntilGone(root: number): Promise<void> {
    let killAt = Infinity
    for (let pauseMs = QUICKEST_CHECK_MS; !this.isGone; pauseMs *= 2) {
      this.#wake = new AbortController()
      const due = performance.now() >= killAt ? 'SIGKILL' : undefined
      const signal = this.stopping && killAt === Infinity ? 'SIGTERM' : due
      const isNew = signal !== undefined && signal !== this.sent
      if (await this.#signal(root, signal)) {
        if (signal === 'SIGTERM') killAt = performance.now() + this.#graceMs
        const inGrace = killAt !== Infinity && signal !== 'SIGKILL'
        const untilKill = Math.max(1, killAt - performance.now())
        const slowest = inGrace ? Math.min(SLOWEST_CHECK_IN_GRACE_MS, untilKill) : SLOWEST_CHECK_MS
        pauseMs = Math.min(isNew ? QUICKEST_CHECK_MS : pauseMs, slowest)
      } else {
        pauseMs = Math.min(Math.max(pauseMs, FIRST_BACK_OFF_MS), LONGEST_BACK_OFF_MS)
      }
      const options = { signal: this.#wake.signal, ref: this.stopping }
      if (!this.isGone) await sleep(pauseMs, undefined, options).catch(() => undefined)
    }
  }

  async #signal(root: number, signal: StopSignal | undefined): Promise<boolean> {
    try {
      // Only Stop is worth a login. Meanwhile the PID may have died with a restart of the machine.
      if (this.stopping) await this.#link.line()
      if (this.isGone || this.#link.state !== 'connected') return false
      this.sent = signal ?? this.sent
      const args = [signal?.slice(3) ?? '0', root, this.#members.join(' '), this.#name]
      const reply = await this.#link.request('signal', args)
      this.#members = reply.text().match(/\d[\d.]*/g) ?? []
      if (this.#members.length === 0) this.markGone()
      return true
    } catch {
      return false
    }
  }
}
