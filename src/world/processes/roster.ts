import type { Line } from '../../link/dial.ts'
import type { Link } from '../../link/link.ts'
import type { Job } from './job.ts'
import type { OutputTail } from './output-tail.ts'
import { Run } from './run.ts'

/** Records are removed in batches, off the path of any step. */
const TIDY_AFTER_MS = 1000

/** The commands that may still have a process or a record on the machine. */
export class Roster {
  readonly #link: Link
  readonly #runs = new Map<string, Run>()
  readonly #jobs = new Map<string, Job>()
  #count = 0
  #finished: { name: string; spills: string[] }[] = []
  #tidyTimer: NodeJS.Timeout | undefined
  #hadState = false

  constructor(link: Link) {
    this.#link = link
    link.on('notice', (name, reply) => this.#jobs.get(name)?.notice(reply))
    link.on('line', (line) => this.#resume(line))
  }

  get running(): number {
    return [...this.#runs.values()].filter((run) => !run.settled).length
  }

  /** `tails` are the collected streams, whose spills must stay. */
  enrol(machineName: string, graceMs: number, tails: Record<string, OutputTail | undefined>): Run {
    const run = new Run(this.#link, `job${++this.#count}`, machineName, graceMs)
    this.#runs.set(run.name, run)
    void Promise.allSettled([run.done, run.tree.gone]).then(() => {
      this.#runs.delete(run.name)
      this.#jobs.delete(run.name)
      const spilled = Object.keys(tails).filter((stream) => tails[stream]?.spillPath)
      this.#finished.push({ name: run.name, spills: spilled.map((name) => `${run.name}.${name}`) })
      this.#tidyLater()
    })
    return run
  }

  follow(run: Run, job: Job): void {
    this.#jobs.set(run.name, job)
  }

  /** Someone wants the output, which is worth a login unless the link is redialling by itself. */
  async poll(): Promise<void> {
    const jobs = [...this.#jobs.values()].filter((job) => !job.isOver)
    if (jobs.length > 0 && this.#link.state !== 'reconnecting') await this.#link.line()
    await Promise.all(jobs.map((job) => job.poll()))
  }

  async terminateAll(): Promise<void> {
    const runs = [...this.#runs.values()]
    for (const run of runs) run.tree.terminate()
    await Promise.allSettled(runs.flatMap((run) => [run.tree.gone, run.done]))
  }

  /** Stops following everything, with the reason why. */
  abandonAll(reason: string, which: (run: Run) => boolean = () => true): void {
    for (const run of this.#runs.values()) {
      if (!which(run)) continue
      run.tree.markGone()
      if (!run.settled) run.vanish(reason)
    }
  }

  #resume({ stateKept, sameBoot, facts }: Line): void {
    const wasSent = (run: Run): boolean => run.hasStarted || this.#jobs.has(run.name)
    if (!sameBoot) {
      this.abandonAll('the machine has restarted', wasSent)
    } else if (this.#hadState && !stateKept) {
      const reason = 'the link was down for longer than the lease, which ends every command'
      this.abandonAll(reason, wasSent)
    }
    this.#hadState = facts.stateDir !== undefined
    for (const job of this.#jobs.values()) job.resume()
    for (const run of this.#runs.values()) run.tree.resume()
    if (this.#finished.length > 0) this.#tidyLater()
  }

  #tidyLater(): void {
    if (this.#tidyTimer !== undefined) return
    this.#tidyTimer = setTimeout(() => this.#tidy(), TIDY_AFTER_MS).unref()
  }

  #tidy(): void {
    this.#tidyTimer = undefined
    if (this.#link.state !== 'connected') return
    const finished = this.#finished
    this.#finished = []
    const names = finished.map(({ name }) => name).join(' ')
    const spills = finished.flatMap((run) => run.spills).join(' ')
    this.#link.request('forget', [names, spills]).catch(() => this.#finished.push(...finished))
  }
}
