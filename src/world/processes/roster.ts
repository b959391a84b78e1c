import type { Line } from '../../link/dial.ts'
import type { Link } from '../../link/link.ts'
import { forget, readNews, signalTree } from '../../link/protocol/commands.ts'
import type { Job } from './job.ts'
import type { OutputTail } from './output-tail.ts'
import { Run } from './run.ts'
import { answerStop } from './stop.ts'
import { followTree } from './tree.ts'

/** Records are removed in batches, off the path of any step. */
const TIDY_AFTER_MS = 1000

/** The commands that may still have a process or a record on the machine. */
export class Roster {
  readonly #link: Link
  readonly #runs = new Set<Run>()
  readonly #jobs = new Map<string, Job>()
  #count = 0
  #finished: { name: string; spills: string[] }[] = []
  #tidyTimer: NodeJS.Timeout | undefined

  constructor(link: Link) {
    this.#link = link
    link.on('notice', (name, reply) => this.#jobs.get(name)?.hear(readNews(reply.text())))
    link.on('line', (line) => this.#resume(line))
  }

  get running(): number {
    return [...this.#runs].filter((run) => !run.hasReached('ended')).length
  }

  /** `tails` are the collected streams, whose spills must stay. */
  enrol(graceMs: number, tails: Record<string, OutputTail | undefined>): Run {
    const name = `job${++this.#count}`
    const run = new Run(name, graceMs, () => this.#link.machineName)
    this.#runs.add(run)
    void answerStop(run, this.#link)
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

  /** Ends the commands that still run. What finished ones left running is treated as at a logout. */
  async terminateAll(): Promise<void> {
    await Promise.all(Array.from(this.#runs, (run) => this.#letGo(run)))
  }

  /** Stops following every command that may be on the machine, with the reason why. */
  abandonAll(reason: string): void {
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
      const hangUp = signalTree({ job, signal: 'HUP', root, known: [], sparesExited: false })
      await this.#link.call(hangUp).catch(() => undefined)
    }
    run.advance('gone')
  }

  #resume({ stateKept, sameBoot }: Line): void {
    if (!sameBoot) this.abandonAll('the machine has restarted')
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
    if (this.#link.state !== 'connected') return
    const finished = this.#finished.splice(0)
    const names = finished.map(({ name }) => name)
    const spills = finished.flatMap((run) => run.spills)
    this.#link.call(forget(names, spills)).catch(() => this.#finished.push(...finished))
  }
}
