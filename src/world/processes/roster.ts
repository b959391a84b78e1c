import type { Line } from '../../link/dial.ts'
import type { Link } from '../../link/link.ts'
import type { Job } from './job.ts'
import type { OutputTail } from './output-tail.ts'
import { Run } from './run.ts'

/** Records are removed in batches, and the next job is readied, off the path of any step. */
const TIDY_AFTER_MS = 1000

/** A plain command has no input and both outputs collected, so a job can stand by for it. */
type Kind = 'plain' | 'other'

/** The commands that may still have a process or a record on the machine. */
export class Roster {
  readonly #link: Link
  readonly #runs = new Map<string, Run>()
  readonly #jobs = new Map<string, Job>()
  readonly #counts: Record<Kind, number> = { plain: 0, other: 0 }
  #finished: { name: string; spills: string[] }[] = []
  #tidyTimer: NodeJS.Timeout | undefined
  #hadState = false

  constructor(link: Link) {
    this.#link = link
    link.on('notice', (name, reply) => this.#jobs.get(name)?.notice(reply))
    link.on('line', (line) => this.#resume(line))
  }

  /** `tails` are the collected streams, whose spills must stay. */
  enrol(
    kind: Kind,
    machineName: string,
    graceMs: number,
    tails: Record<string, OutputTail | undefined>,
  ): Run {
    const run = new Run(this.#link, this.#nextName(kind), machineName, graceMs)
    this.#counts[kind]++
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

  #nextName(kind: Kind): string {
    return `${kind === 'plain' ? 'job' : 'run'}${this.#counts[kind] + 1}`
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
    const { os, tools } = this.#link.facts!
    if (os === 'Linux' && tools !== 'powershell') {
      // Without it, the next command only takes longer to start.
      this.#link.request('stand_by', [this.#nextName('plain')]).catch(() => undefined)
    }
    const finished = this.#finished
    this.#finished = []
    const names = finished.map(({ name }) => name).join(' ')
    const spills = finished.flatMap((run) => run.spills).join(' ')
    this.#link.request('forget', [names, spills]).catch(() => this.#finished.push(...finished))
  }
}
