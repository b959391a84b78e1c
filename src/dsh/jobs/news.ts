/** Keeps sessions told of kept jobs: at the start of a turn, and when one that they know of ends. */
import { posix } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { describeJob, identityOf, type KeptJob } from '../../jobs/job.ts'
import { KeptJobs } from '../../jobs/jobs.ts'
import { settlesWithin } from '../../link/waiting.ts'
import { printable } from '../../printable.ts'
import { isWithin } from '../../world/policy.ts'
import type { World } from '../../world/world.ts'
import { notify, type Notice } from '../session/notice.ts'

const POLL_MS = 5000
/** A home folder on a hung disk must not hold up the turn. The news then comes when it can. */
const PATIENCE_MS = 2000
const RECENT_MS = 7 * 86_400_000
const MAX_JOBS_TOLD = 10

interface Told {
  world: World
  job: KeptJob
  /** The session started it, so its end is worth a turn. */
  isOwn: boolean
}

export class JobNews {
  readonly #ctx: Context
  readonly #told = new WeakMap<Agent, Map<string, Told>>()
  /** Apart from the sessions, which have gone by the time that dsh closes. */
  readonly #ownRunning = new Map<string, Told>()
  readonly #asking = new WeakSet<World>()
  #timer: NodeJS.Timeout | undefined

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.effect(() => () => clearTimeout(this.#timer))
  }

  /** The session now knows this much of a job. */
  remember(agent: Agent, world: World, job: KeptJob, isOwn: boolean = false): void {
    const told = this.#told.get(agent) ?? new Map<string, Told>()
    const key = keyOf(world, job)
    told.set(key, { world, job, isOwn: isOwn || Boolean(told.get(key)?.isOwn) })
    this.#told.set(agent, told)
    if (isOwn) this.#ownRunning.set(key, { world, job, isOwn })
    if (job.state === 'running') this.#pollLater()
    else this.#ownRunning.delete(key)
  }

  /** What is new among the workspace's jobs. It is asked along with the turn's first look. */
  async onArrival(agent: Agent, world: World, path: string): Promise<Notice | undefined> {
    if (agent.session.header.origin === 'subagent') return undefined
    const matters = (job: KeptJob): boolean =>
      job.state !== 'unreadable' &&
      isWithin(posix, path, job.cwd) &&
      (job.endedAt === undefined || job.endedAt > Date.now() - RECENT_MS)
    const news = jobsOf(world).then((jobs) => this.#noticeOf(agent, world, jobs.filter(matters)))
    if (await settlesWithin(news, PATIENCE_MS)) return news
    void news.then((notice) => notice && notify(agent, notice))
    return undefined
  }

  /** The jobs that sessions of this dsh started, and last knew to be running. */
  get ownRunning(): Told[] {
    return [...this.#ownRunning.values()]
  }

  #noticeOf(agent: Agent, world: World, jobs: KeptJob[]): Notice | undefined {
    const told = this.#told.get(agent)
    const news = jobs.filter((job) => told?.get(keyOf(world, job))?.job.state !== job.state)
    if (news.length === 0) return undefined
    for (const job of news) this.remember(agent, world, job)
    const runningFirst = news.toSorted(
      (a, b) => Number(b.state === 'running') - Number(a.state === 'running'),
    )
    const lines = runningFirst
      .slice(0, MAX_JOBS_TOLD)
      .map((job) => printable(describeJob(world.machine.name, job)))
    if (news.length > lines.length) lines.push(`and ${news.length - lines.length} more`)
    return {
      text: `Kept jobs (machine_job reads their logs):\n${lines.join('\n')}`,
      summary: lines.join('; '),
    }
  }

  #pollLater(): void {
    this.#timer ??= setTimeout(() => void this.#poll(), POLL_MS).unref()
  }

  async #poll(): Promise<void> {
    const worlds = new Set(
      this.#agents().flatMap((agent) => this.#running(agent).map(({ world }) => world)),
    )
    this.#timer = undefined
    if (worlds.size > 0) this.#pollLater()
    await Promise.all([...worlds].map((world) => this.#tellOfEnds(world)))
  }

  async #tellOfEnds(world: World): Promise<void> {
    // It never dials: a person may have disconnected, and a dropped link comes back by itself.
    if (world.link.state !== 'connected' || this.#asking.has(world)) return
    this.#asking.add(world)
    const jobs = await new KeptJobs(world).list().catch(() => undefined)
    this.#asking.delete(world)
    if (!jobs) return
    for (const agent of this.#agents()) {
      for (const told of this.#running(agent).filter((told) => told.world === world)) {
        const now = jobs.find((job) => keyOf(world, job) === keyOf(world, told.job))
        const notice = this.#noticeOf(agent, world, [now ?? { ...told.job, state: 'ended' }])
        if (notice) notify(agent, notice, { wake: told.isOwn })
      }
    }
  }

  #agents(): Agent[] {
    return this.#ctx.get('agents')?.list() ?? []
  }

  #running(agent: Agent): Told[] {
    return [...(this.#told.get(agent)?.values() ?? [])].filter(({ job }) => job.state === 'running')
  }
}

const keyOf = (world: World, job: KeptJob): string => `${world.machine.id} ${identityOf(job)}`

const jobsOf = (world: World): Promise<KeptJob[]> => new KeptJobs(world).list().catch(() => [])
