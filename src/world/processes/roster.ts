import type { Line } from '../../link/dial.ts'
import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import { forget, readNews, signalTree } from '../../link/protocol/commands.ts'
import { strays } from '../../link/protocol/strays.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { Job } from './job.ts'
import type { OutputTail } from './output-tail.ts'
import { Run } from './run.ts'
import { answerStop } from './stop.ts'
import { describeStrays, type Stray } from './strays.ts'
import { followTree } from './tree.ts'

/** Records are removed in batches, off the path of any step. */
const TIDY_AFTER_MS = 1000

/** dsh allows its plugins five seconds to close. What is left after the first wait is killed. */
const CLOSE_GRACE_MS = 1500
const GOODBYE_MS = 2500

export interface Farewell {
  /** How many commands could not be ended, because the machine was out of reach. */
  unreached: number
  /** What this link's commands have left running. */
  left: Stray[]
}

/** The commands that may still have a process or a record on the machine. */
export class Roster {
  readonly #link: Link
  readonly #runs = new Set<Run>()
  readonly #chores = new WeakSet<Run>()
  readonly #jobs = new Map<string, Job>()
  #count = 0
  #isClosing = false
  #finished: { name: string; spills: string[] }[] = []
  #tidyTimer: NodeJS.Timeout | undefined

  constructor(link: Link) {
    this.#link = link
    link.on('notice', (name, reply) => this.#jobs.get(name)?.hear(readNews(reply.text())))
    link.on('line', (line) => this.#resume(line))
  }

  /** Of the commands that somebody asked for. */
  get running(): number {
    return [...this.#runs].filter((run) => !run.hasReached('ended') && !this.#chores.has(run))
      .length
  }

  /** `tails` are the collected streams, whose spills must stay. */
  enrol(graceMs: number, tails: Record<string, OutputTail | undefined>, isChore = false): Run {
    const name = `job${++this.#count}`
    const run = new Run(name, graceMs, () => this.#link.machineName)
    this.#runs.add(run)
    if (isChore) this.#chores.add(run)
    void answerStop(run, this.#link, () => this.#isClosing)
    void followTree(run, this.#link).then(() => {
      this.#runs.delete(run)
      const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath)
      this.#finished.push({ name, spills: spilled.map((stream) => `${run.name}.${stream}`) })
      this.#tidyLater()
    })
    return run
  }

  /** Passes on the lane's news of a job for as long as `work` takes. */
  follow<Result>({ name }: Run, job: Job, work: () => Promise<Result>): Promise<Result> {
    this.#jobs.set(name, job)
    return work().finally(() => this.#jobs.delete(name))
  }

  /** Someone wants the output, which is worth a login unless the link is redialling by itself. */
  async refresh(): Promise<void> {
    if (this.#jobs.size === 0 || this.#link.state === 'reconnecting') return
    await this.#link.line()
    await Promise.all(Array.from(this.#jobs.values(), (job) => job.refresh()))
  }

  /**
   * Ends the commands that still run, and the link. What finished ones left running is treated as
   * at a logout. If the machine is out of reach, its lease ends the commands.
   */
  async close(): Promise<Farewell> {
    this.#isClosing = true
    await settlesWithin(
      Promise.all(Array.from(this.#runs, (run) => this.#letGo(run))),
      CLOSE_GRACE_MS,
    )
    const asks = this.#count > 0 && this.#link.facts?.system.hasSh
    const { wasReached, answer = [] } = await this.#link.close(
      GOODBYE_MS,
      asks ? strays() : undefined,
    )
    const unreached = wasReached ? 0 : this.running
    this.#abandonAll(
      wasReached
        ? 'it was killed as the link was closed'
        : 'the link was closed while the machine was out of reach. It may run on until its lease ends',
    )
    for (const run of this.#runs) run.refuse(LinkError.closed(run.machineName()))
    return { unreached, left: describeStrays(answer, this.#link).filter(({ ours }) => ours) }
  }

  /** Stops following every command that may be on the machine, with the reason why. */
  #abandonAll(reason: string): void {
    for (const run of this.#runs) {
      if (run.phase === 'preparing') continue
      run.lose(reason)
      run.advance('gone')
    }
  }

  async #letGo(run: Run): Promise<void> {
    if (run.phase === 'exited') await run.reached('ended')
    const { exit, root, name: job } = run
    if (exit === undefined || exit.stopped || (run.stopping.aborted && !run.wasAnsweredEarly)) {
      run.stop()
      return run.reached('gone')
    }
    if (root !== undefined && exit.leftovers === 'attached') {
      const hangUp = signalTree({ job, signal: 'HUP', root, known: [] })
      await this.#link.call(hangUp).catch(() => undefined)
    }
    run.advance('gone')
  }

  #resume({ stateKept, sameBoot }: Line): void {
    if (!sameBoot) this.#abandonAll('the machine has restarted')
    const whyRecordsWent = this.#link.outlastedLease
      ? 'the link was down for longer than the lease, which ends every command'
      : 'its record there was removed while the link was down'
    for (const job of this.#jobs.values()) job.resume(stateKept ? undefined : whyRecordsWent)
    if (this.#finished.length > 0) this.#tidyLater()
  }

  #tidyLater(): void {
    if (this.#tidyTimer !== undefined) return
    this.#tidyTimer = setTimeout(() => this.#tidy(), TIDY_AFTER_MS).unref()
  }

  #tidy(): void {
    this.#tidyTimer = undefined
    // The goodbye kills what has no record of an exit, and so what a command had left on purpose.
    if (this.#isClosing || this.#link.state !== 'connected') return
    const finished = this.#finished.splice(0)
    const names = finished.map(({ name }) => name)
    const spills = finished.flatMap((run) => run.spills)
    this.#link.call(forget(names, spills)).catch(() => this.#finished.push(...finished))
  }
}
