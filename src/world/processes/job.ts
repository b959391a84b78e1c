import type { Dialect } from '../../link/dialect.ts'
import { LinkError } from '../../link/errors.ts'
import type { Reply } from '../../link/frames.ts'
import type { Link } from '../../link/link.ts'
import type { Lookups, RideAlong } from '../files/lookups.ts'
import type { OutputTail } from './output-tail.ts'
import type { Run } from './run.ts'
import type { Prepared } from './spec.ts'
import { startFailure } from './start-failure.ts'

/** Most commands have ended by then, even those that start PowerShell. */
const FIRST_POLL_MS = 1000
const POLL_AFTER_DROP_MS = 250
const SLOWEST_POLL_MS = 2000

/**
 * A command that writes to files on the machine. The lane that started it says when it ends, so
 * it costs one round trip. Its output so far, and its end after a drop, are asked for by offset.
 */
export class Job {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #run: Run
  readonly #tails: readonly [OutputTail, OutputTail]
  #rideAlong: RideAlong | undefined
  #pollTimer: NodeJS.Timeout | undefined
  #pollMs = FIRST_POLL_MS
  #drainTimer: NodeJS.Timeout | undefined
  #drained = false
  /** Without polls, output comes once, from the watcher. A poll that crosses it sends it twice. */
  wantsProgress = true

  constructor(link: Link, lookups: Lookups, run: Run, tails: readonly [OutputTail, OutputTail]) {
    this.#link = link
    this.#lookups = lookups
    this.#run = run
    this.#tails = tails
  }

  /** A caller may have given up before the PID was known, and Stop still needs that. */
  get isOver(): boolean {
    const run = this.#run
    return run.settled && (run.hasStarted || run.tree.isGone)
  }

  /** False if the machine had nowhere to write, and so nothing was started. */
  async start(dialect: Dialect, command: Prepared, stdin: Buffer): Promise<boolean> {
    const run = this.#run
    this.#lookups.expire()
    this.#rideAlong = this.#lookups.rideAlong()
    const limits = this.#tails.flatMap(({ limits: { maxBytes, spill } }) => [
      Math.max(maxBytes, spill?.maxBytes ?? 0),
      maxBytes,
    ])
    this.#locateFiles(this.#link.facts?.outputDir)
    try {
      const { cwd, environment } = command
      const argv = dialect.argv(command.argv)
      const args = [run.name, ...limits, cwd, environment, argv, stdin, ...this.#rideAlong.args]
      const reply = await this.#link.request('spawn', args)
      const outputDir = reply.text()
      this.#locateFiles(outputDir || undefined)
      if (outputDir === '') return false
      const [news = '', pid] = reply.text().split(' ')
      if (news !== 'pid') throw startFailure(news, command, run.machineName)
      run.started(Number(pid))
    } catch (error) {
      // It may be running. The next poll finds out, so it is never sent again.
      if (!(error instanceof LinkError && error.sent)) throw error
    }
    const stopPolling = (): void => {
      if (this.isOver) [this.#pollTimer, this.#drainTimer].forEach(clearTimeout)
    }
    run.done.then(stopPolling, stopPolling)
    this.#pollLater()
    return true
  }

  /** The watcher's frames: one when the command exits, one when its output has ended too. */
  notice(reply: Reply): void {
    const first = reply.text()
    if (first.startsWith('exit ')) this.#drainLater()
    else this.#update(first, reply, this.#rideAlong)
  }

  /** The link is back, and the lane that would have told of the end is not. */
  resume(): void {
    this.wantsProgress = true
    this.#pollMs = POLL_AFTER_DROP_MS
    if (this.#pollTimer !== undefined) void this.poll()
  }

  async poll(): Promise<void> {
    if (this.isOver || this.#pollTimer === undefined) return
    clearTimeout(this.#pollTimer)
    const drained = this.#drained
    try {
      if (this.#run.tree.stopping && !this.#run.settled) await this.#link.line()
      const isNeeded = this.wantsProgress || drained || this.#run.tree.stopping
      if (isNeeded && this.#link.state === 'connected') {
        const offsets = this.#tails.flatMap((tail) => [tail.end, tail.limits.maxBytes])
        const reply = await this.#link.request('job', [this.#run.name, ...offsets, [], [], 0])
        this.#update(reply.text(), reply, undefined, drained)
      }
    } catch (error) {
      if (this.#link.state === 'connected' && !(error instanceof LinkError)) this.#run.fail(error)
    }
    this.#run.giveUpIfUnreachable()
    this.#pollLater()
  }

  #update(names: string, reply: Reply, rideAlong?: RideAlong, drained = false): void {
    const run = this.#run
    if (this.isOver) return
    const records = names.trim().split(' ')
    const liveRoot = reply.text()
    for (const tail of this.#tails) readSegments(reply, tail)
    if (liveRoot !== '') run.started(Number(liveRoot))

    const exit = records.find((record) => record.startsWith('exit.'))
    const closed = records.includes('closed.stdout') && records.includes('closed.stderr')
    if (exit !== undefined && (closed || drained)) {
      this.#lookups.expire()
      rideAlong?.read(reply)
      run.finish(Number(exit.slice('exit.'.length)), { treeGone: liveRoot === '' })
    } else if (exit !== undefined) {
      this.#drainLater()
    } else if (!records.includes('job')) {
      run.vanish(run.hasStarted ? 'its record there was removed' : undefined)
    } else if (liveRoot === '' && (closed || !run.hasStarted)) {
      // The supervisor may be about to record the PID or the exit, or may have been killed.
      if (drained) run.vanish('its supervisor there was ended')
      else this.#drainLater()
    }
  }

  /** A child that keeps the pipes open must not keep the caller waiting. */
  #drainLater(): void {
    if (this.isOver) return
    this.#drainTimer ??= setTimeout(() => {
      this.#drained = true
      void this.poll()
    }, this.#run.graceMs)
  }

  #pollLater(): void {
    clearTimeout(this.#pollTimer)
    if (this.isOver) return
    this.#pollTimer = setTimeout(() => void this.poll(), this.#pollMs)
    this.#pollMs = Math.min(this.#pollMs * 1.25, SLOWEST_POLL_MS)
  }

  #locateFiles(outputDir: string | undefined): void {
    const file = (stream: string): string | undefined =>
      outputDir && this.#lookups.rules.join(outputDir, `${this.#run.name}.${stream}`)
    this.#tails[0].file = file('stdout')
    this.#tails[1].file = file('stderr')
  }
}

function readSegments(reply: Reply, tail: OutputTail): void {
  const segments: { offset: number; bytes: Buffer }[] = []
  for (let start; (start = reply.text()) !== '';) {
    const offset = Number(start) + Number(reply.text())
    if (!Number.isSafeInteger(offset)) throw new Error('the machine sent output with no offset')
    // A second segment means that the first is not the whole stream.
    if (start !== '0') tail.file = undefined
    segments.push({ offset, bytes: reply.bytes() })
  }
  segments.sort((left, right) => left.offset - right.offset)
  for (const { offset, bytes } of segments) tail.add(bytes, offset)
}
