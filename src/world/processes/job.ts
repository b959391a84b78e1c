import type { Line } from '../../link/dial.ts'
import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import {
  report,
  spawn,
  type Both,
  type News,
  type Range,
  type Report,
} from '../../link/protocol/commands.ts'
import type { Request } from '../../link/protocol/request.ts'
import type { Lookups } from '../files/lookups.ts'
import type { JobOutput } from './job-output.ts'
import { leftoversOf } from './leftovers.ts'
import { STOPPED_UNSENT, type Run } from './run.ts'
import type { Prepared } from './spec.ts'
import { neverArrived, refusal, type Attempt } from './start-failure.ts'

const QUICK_POLL_MS = 250
/** A supervisor may be about to record the PID or the exit, so a gap counts only once it has lasted. */
const RECORD_DELAY_MS = 3000
/** What Stop waits for without noticing, of input on its way up or of output on its way down. */
const SMALL_BYTES = 256 * 1024

export interface JobOptions {
  link: Link
  lookups: Lookups
  run: Run
  command: Prepared
  output: JobOutput
  /** A caller waits for its end, which is worth a login even after Disconnect. */
  isAwaited: boolean
}

/**
 * A command that writes to files on the machine. A watcher in the lane that started it reports its
 * end, so it costs one round trip. Polls bring its output so far, and its end after a drop.
 */
export class Job {
  readonly #options: JobOptions
  readonly #run: Run
  readonly #watching = new AbortController()
  #outdated = false
  #due = Promise.withResolvers<void>()
  #dueAt = Infinity
  #timer: NodeJS.Timeout | undefined
  #pollMs: number
  #hasArrived = false
  /** From the watcher, which is then known to be alive and to send the last report itself. */
  #exitCodeHeard: number | undefined
  #missingSince = Infinity
  #whyMissing: string | undefined
  #drainsAt = Infinity

  constructor(options: JobOptions) {
    this.#options = options
    this.#run = options.run
    this.#pollMs = options.output.pace.firstMs
  }

  /** Settles when the command has ended, or with the reason why it was not started. */
  async carryOut(line: Line, stdin: Buffer): Promise<Attempt | 'unwritable'> {
    const { link, lookups, run, command, output } = this.#options
    const { cwd, prelude = '', environment } = command
    const argv = line.dialect.argv(command.argv)
    const { limits, waits } = output
    const request = spawn({ job: run.name, cwd, prelude, environment, argv, limits, waits }, stdin)
    const lastReport = { ...this.#ask(output.ranges('whole')), patienceMs: Infinity }
    if (Math.max(stdin.length, ...limits.map(({ keep }) => keep)) > SMALL_BYTES) {
      run.stopping.addEventListener('abort', () => this.#watching.abort())
    }
    const release = link.keepUp()
    try {
      run.advance('sent')
      const [isStarted, ended] = lookups.changeInOrder([request, lastReport], this.#watching.signal)
      ended.then(
        (last) => this.#update(last, 'watcher'),
        () => this.#watching.abort(),
      )
      if (!(await isStarted.then((yes) => (this.#hasArrived = yes), this.#mayHaveStarted))) {
        return 'unwritable'
      }
      await this.#follow()
      return this.#outdated ? 'outdated' : 'over'
    } finally {
      this.#watching.abort()
      release()
    }
  }

  hear(news: News): void {
    if (news.kind === 'pid') this.#run.started(news.root)
    if (news.kind === 'refused') this.#refuse(news.why)
    if (news.kind !== 'exit' || this.#isOver) return
    this.#exitCodeHeard = news.code
    this.#run.advance('exited')
  }

  /** The link is back, and the watcher went with the old lane. */
  resume(whyRecordsWent: string | undefined): void {
    this.#whyMissing ??= whyRecordsWent
    this.#pollMs = QUICK_POLL_MS
    this.#pollWithin(0)
  }

  /** Brings the output up to date, for a reader. */
  async refresh(): Promise<void> {
    const isSmall = this.#options.output.limits.every(({ keep }) => keep <= SMALL_BYTES)
    if (isSmall && this.#hasArrived) await this.#poll('whole')
  }

  get #isOver(): boolean {
    return this.#outdated || this.#run.hasReached('ended')
  }

  /** A poll finds out, so the command is never sent again. */
  readonly #mayHaveStarted = (error: unknown): true => {
    const isUnsent = error instanceof LinkError ? !error.sent : !this.#run.stopping.aborted
    if (isUnsent) throw error
    if (error instanceof LinkError && error.code === 'request-failed') {
      this.#whyMissing = String(error.values.detail)
    }
    return true
  }

  async #follow(): Promise<void> {
    const { link, run, output, isAwaited } = this.#options
    this.#pollWithin(this.#pollMs)
    void run.reached('exited').then(() => {
      // A child that keeps the pipes open must not keep the caller waiting.
      this.#drainsAt = performance.now() + run.graceMs
      this.#pollWithin(this.#watching.signal.aborted ? 0 : run.graceMs)
    })
    void run.reached('ended').then(() => this.#pollWithin(0))
    while (!this.#isOver) {
      await this.#due.promise
      this.#due = Promise.withResolvers()
      this.#dueAt = Infinity
      if (link.state === 'connected') await this.#poll(output.glimpses ? 'glimpse' : 'whole')
      else if (link.state === 'idle' && (isAwaited || run.stopping.aborted)) link.dial()
      this.#pollMs = Math.min(this.#pollMs * 1.25, output.pace.slowestMs)
      const untilDrained = this.#drainsAt - performance.now()
      this.#pollWithin(untilDrained > 0 ? Math.min(this.#pollMs, untilDrained) : this.#pollMs)
    }
    clearTimeout(this.#timer)
  }

  #pollWithin(ms: number): void {
    if (performance.now() + ms >= this.#dueAt) return
    this.#dueAt = performance.now() + ms
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#due.resolve(), Math.ceil(ms))
  }

  async #poll(extent: 'glimpse' | 'whole'): Promise<void> {
    const { link, run, output } = this.#options
    if (this.#isOver) return
    const ranges = output.ranges(extent, run.stopping.aborted ? SMALL_BYTES : Infinity)
    const isDrained = performance.now() >= this.#drainsAt
    try {
      await this.#update(await link.call(this.#ask(ranges)), extent, isDrained)
    } catch (error) {
      const isRefusal = error instanceof LinkError && error.code === 'request-failed'
      if (isRefusal && run.phase !== 'running') this.#miss(String(error.values.detail))
    }
  }

  #ask(ranges: Both<Range>): Request<Report> {
    return report(this.#run.name, this.#run.root, ranges)
  }

  async #update(
    seen: Report,
    source: 'watcher' | 'glimpse' | 'whole',
    isDrained = false,
  ): Promise<void> {
    const { run, lookups, output, command } = this.#options
    if (this.#isOver) return
    if (seen.refusal !== undefined) return this.#refuse(seen.refusal)
    this.#hasArrived ||= seen.isRecorded
    if (seen.root !== undefined) run.started(seen.root)
    output.add(seen.output)
    if (output.fault !== undefined) return run.lose(output.fault)
    const more = run.stopping.aborted ? undefined : output.more
    void more?.then(() => this.#pollWithin(0))

    const code = seen.exitCode ?? this.#exitCodeHeard
    if (code === undefined) {
      if (seen.root !== undefined) this.#missingSince = Infinity
      else this.#miss(seen.isRecorded ? 'its supervisor there was ended' : undefined)
      return
    }
    run.advance('exited')
    if (more || (!seen.isClosed && !isDrained && source !== 'watcher')) return
    if (source === 'glimpse') {
      const isOnItsWay = this.#exitCodeHeard !== undefined && !this.#watching.signal.aborted
      return seen.isClosed && isOnItsWay ? undefined : this.#poll('whole')
    }
    // The watcher reports once both copiers have gone, so one that left no word of it was killed.
    output.finish(seen.output, { isCut: source === 'watcher' && !seen.isClosed })
    if (output.fault !== undefined) return run.lose(output.fault)
    if (source !== 'watcher') lookups.noteChange()
    const stopped = seen.wasStopped || (code < 0 && run.signalled !== undefined)
    const leftovers = seen.root ? leftoversOf(command.argv, seen.isClosed) : 'none'
    run.finish({ code, stopped, leftovers })
  }

  /** The machine shows neither the command nor its exit. */
  #miss(why: string | undefined): void {
    const run = this.#run
    if (why === undefined && !this.#hasArrived && run.phase === 'sent' && !this.#whyMissing) {
      if (run.stopping.aborted && !run.wasAnsweredEarly) run.finish(STOPPED_UNSENT)
      else run.refuse(neverArrived(run.machineName()))
      return
    }
    this.#missingSince = Math.min(this.#missingSince, performance.now())
    if (performance.now() - this.#missingSince < RECORD_DELAY_MS) return
    run.lose(this.#whyMissing ?? why ?? 'its record there was removed')
    run.advance('gone')
  }

  #refuse(why: string): void {
    if (why === 'outdated') this.#outdated = true
    else this.#run.refuse(refusal(why, this.#options.command, this.#run.machineName()))
    this.#pollWithin(0)
  }
}
