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
  agent: Agent
  world: World
  job: KeptJob
  /** The session started it, so its end is worth a turn. */
  isOwn: boolean
}

export class JobNews {
  readonly #ctx: Context
  readonly #told = new WeakMap<Agent, Map<string, Told>>()
  /** Apart from the sessions, which have gone by the time that dsh closes. */
  readonly #ownRunning = new Map<string, Pick<Told, 'world' | 'job'>>()
  /** These still owe an answer, and are not asked again until they have given it. */
  readonly #overdue = new WeakSet<World>()
  #timer: NodeJS.Timeout | undefined

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.effect(() => () => clearTimeout(this.#timer))
  }

  /** The session now knows this much of a job. */
  remember(agent: Agent, world: World, job: KeptJob, isOwn: boolean = false): void {
    const told = this.#told.get(agent) ?? new Map<string, Told>()
    const key = keyOf(world, job)
    told.set(key, { agent, world, job, isOwn: isOwn || Boolean(told.get(key)?.isOwn) })
    this.#told.set(agent, told)
    if (isOwn) this.#ownRunning.set(key, { world, job })
    if (job.state === 'running') this.#pollLater()
    else this.#ownRunning.delete(key)
  }

  /** What is new among the workspace's jobs. It is asked along with the turn's first look. */
  async onArrival(agent: Agent, world: World, path: string): Promise<Notice | undefined> {
    if (agent.session.header.origin === 'subagent' || this.#overdue.has(world)) return undefined
    const matters = (job: KeptJob): boolean =>
      job.state !== 'unreadable' &&
      isWithin(posix, path, job.cwd) &&
      (job.endedAt === undefined || job.endedAt > Date.now() - RECENT_MS)
    const news = this.#list(world).then((jobs = []) =>
      this.#noticeOf(agent, world, jobs.filter(matters)),
    )
    if (await settlesWithin(news, PATIENCE_MS)) return news
    void news.then((notice) => notice && notify(agent, notice))
    return undefined
  }

  /** The jobs that sessions of this dsh started, and last knew to be running. */
  get ownRunning(): Pick<Told, 'world' | 'job'>[] {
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
    // Taken first: a job that starts while the machine is being asked is not in its answer.
    const watched = (this.#ctx.get('agents')?.list() ?? []).flatMap((agent) =>
      [...(this.#told.get(agent)?.values() ?? [])].filter(({ job }) => job.state === 'running'),
    )
    this.#timer = undefined
    if (watched.length > 0) this.#pollLater()
    const byWorld = Map.groupBy(watched, ({ world }) => world)
    await Promise.all(Array.from(byWorld, ([world, told]) => this.#tellOfEnds(world, told)))
  }

  async #tellOfEnds(world: World, watched: Told[]): Promise<void> {
    // It never dials: a person may have disconnected, and a dropped link comes back by itself.
    if (world.link.state !== 'connected' || this.#overdue.has(world)) return
    const jobs = await this.#list(world)
    if (!jobs) return
    for (const told of watched) {
      const { agent, isOwn } = told
      const key = keyOf(world, told.job)
      // The session may have learnt more by itself meanwhile.
      if (this.#told.get(agent)?.get(key) !== told) continue
      const now = jobs.find((job) => keyOf(world, job) === key) ?? { ...told.job, state: 'ended' }
      const notice = this.#noticeOf(agent, world, [now])
      if (notice) notify(agent, notice, { wake: isOwn })
    }
  }

  /** Nothing if the machine cannot say. */
  async #list(world: World): Promise<KeptJob[] | undefined> {
    const listing = KeptJobs.inBackground(world)
      .list()
      .catch(() => undefined)
    if (await settlesWithin(listing, PATIENCE_MS)) return listing
    this.#overdue.add(world)
    return listing.finally(() => this.#overdue.delete(world))
  }
}

const keyOf = (world: World, job: KeptJob): string => `${world.machine.id} ${identityOf(job)}`
