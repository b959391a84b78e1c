import { posix } from 'node:path'
import { waitForJob } from '../../jobs/follow.ts'
import { collapseRedraws, describeJob, type KeptJob } from '../../jobs/job.ts'
import { KeptJobs, newJobName } from '../../jobs/jobs.ts'
import { pathOn } from '../../link/facts.ts'
import { printable } from '../../printable.ts'
import { isWithin } from '../../world/policy.ts'
import type { World } from '../../world/world.ts'
import type { JobNews } from '../jobs/news.ts'
import type { Caller } from './caller.ts'
import { checkRange, machineTool, type MachineTool } from './tool.ts'

const LOG_BYTES = 16_000
const LAST_WORDS_BYTES = 2000
const MAX_LISTED = 50
const DEFAULT_WAIT_SECONDS = 600

export function jobTool(news: JobNews): MachineTool {
  return machineTool({
    name: 'machine_job',
    description: 'Kept jobs, which run on after dsh has quit. You are told when yours ends.',
    parameters: {
      action: { type: 'string', required: true, enum: ['start', 'list', 'read', 'wait', 'stop'] },
      name: { type: 'string' },
      command: { type: 'string' },
      machine: { type: 'string', description: "Default: this session's" },
      offset: { type: 'integer', description: 'Byte to read from. Default: the end' },
      timeout_seconds: { type: 'number', description: `To wait. Default ${DEFAULT_WAIT_SECONDS}` },
    },
    present: ({ action, name, command }) =>
      action === 'start' && command
        ? { card: 'terminal', title: command, description: `Kept job ${name ?? ''}`.trim() }
        : { card: 'generic', title: `Kept jobs: ${action} ${name ?? ''}`.trim() },
    async run(
      { action, command, offset, timeout_seconds = DEFAULT_WAIT_SECONDS, ...given },
      caller,
    ) {
      // Jobs are shown as machine:name, so they may be named that way too.
      const [, machine = given.machine, name] = /^(?:(.+):)?(.+)$/s.exec(given.name ?? '') ?? []
      const world = caller.where(machine)
      if (world === undefined) throw new Error('Name a machine: the hub keeps no jobs.')
      const desk = new JobDesk(caller, world, news)
      if (action === 'list') return desk.list()
      if (action === 'start') return desk.start(name ?? newJobName(), command ?? '')
      if (name === undefined) throw new Error(`To ${action} a job, give its name.`)
      if (action === 'stop') return desk.stop(name)
      if (action === 'wait')
        return desk.wait(name, checkRange('timeout_seconds', timeout_seconds, 1, 3600))
      return desk.read(name, offset && checkRange('offset', offset, 0, Number.MAX_SAFE_INTEGER))
    },
  })
}

/** One call's dealings with one machine's jobs. */
class JobDesk {
  readonly #caller: Caller
  readonly #world: World
  readonly #news: JobNews
  readonly #jobs: KeptJobs
  readonly #machine: string

  constructor(caller: Caller, world: World, news: JobNews) {
    this.#caller = caller
    this.#world = world
    this.#news = news
    this.#jobs = new KeptJobs(world, caller.signal)
    this.#machine = world.machine.name
  }

  async start(name: string, command: string): Promise<string> {
    const [caller, world] = [this.#caller, this.#world]
    await caller.approve(
      [world],
      `Start job ${name} on ${this.#machine}, ${caller.manner}: ${command}`,
    )
    const cwd = pathOn(await world.connect(caller.signal), caller.cwdOn(world))
    const job = await this.#jobs.start({ name, command, cwd, policy: caller.policyOn(world) })
    if (caller.agent) this.#news.remember(caller.agent, world, job, true)
    return `Started ${this.#machine}:${job.name} in ${cwd}.`
  }

  async list(): Promise<string> {
    await this.#caller.approve([this.#world], `List the jobs on ${this.#machine}`)
    const jobs = await this.#jobs.list()
    const shown = jobs.filter((job, index) => index < MAX_LISTED || job.state === 'running')
    const lines = shown.map((job) => printable(describeJob(this.#machine, job)))
    if (jobs.length > shown.length) lines.push(`and ${jobs.length - shown.length} older ones`)
    return lines.join('\n') || `${this.#machine} has no kept jobs.`
  }

  async read(name: string, offset: number | undefined): Promise<string> {
    await this.#caller.approve([this.#world], `Read the log of ${this.#machine}:${name}`)
    return this.#log(name, offset ?? -LOG_BYTES, LOG_BYTES)
  }

  async wait(name: string, seconds: number): Promise<string> {
    await this.#caller.approve([this.#world], `Wait for ${this.#machine}:${name}`)
    await waitForJob(this.#world, name, { signal: this.#caller.signal, timeoutMs: seconds * 1000 })
    return this.#log(name, -LAST_WORDS_BYTES, LAST_WORDS_BYTES)
  }

  async stop(name: string): Promise<string> {
    const caller = this.#caller
    const action = `Stop ${this.#machine}:${name}`
    if (!caller.isOwn(this.#world) || !(await this.#isOwnWork(name))) await caller.ask(action)
    return this.#tell(await this.#jobs.stop(name))
  }

  /** A day's work elsewhere on the machine is not a confined session's to end. */
  async #isOwnWork(name: string): Promise<boolean> {
    const { job } = await this.#jobs.log(name, 0, 0)
    const { mode, root } = this.#caller.policyOn(this.#world)
    return isWithin(posix, root, job.cwd) && (mode !== 'read-only' || job.mode === mode)
  }

  async #log(name: string, from: number, length: number): Promise<string> {
    const { job, bytes, start, total } = await this.#jobs.log(name, from, length)
    const end = start + bytes.length
    const notes = [
      from >= 0 && start > from && `[bytes ${from} to ${start} were not kept]`,
      job.lostOutput && '[some output was lost while the disk was full]',
      (start > 0 || end < total) && `[bytes ${start} to ${end} of ${total}]`,
    ]
    const text = printable(collapseRedraws(Buffer.from(bytes).toString())).trimEnd()
    return [this.#tell(job), ...notes, text].filter(Boolean).join('\n')
  }

  #tell(job: KeptJob): string {
    if (this.#caller.agent) this.#news.remember(this.#caller.agent, this.#world, job)
    return printable(describeJob(this.#machine, job))
  }
}
