// One session's share of the fault run. It knows what its file may hold, and checks on the disk.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { waitFor } from '../../test/support/basics.ts'
import type { TestMachine } from '../../test/support/machine.ts'
import type { Agent } from '../../test/support/model.ts'
import type { Random } from '../../test/support/random.ts'

/** A file system of its own, which stays writable while the others are full. */
export const LOGS = '/srv/app/logs'

/** They stay on purpose. */
export const KEPT_JOB_RECORDS = /\.local(\/state(\/farhand.*)?)?$/

export type Outcome = 'done' | 'failed' | 'unknown'

const FILLER = 'filler, so that a write takes many packets\n'
const JOB_LINES = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`)
const PRINT_JOB_LINES = `for n in $(seq ${JOB_LINES.length}); do echo line $n; sleep 0.03; done`

export class Worker {
  readonly #name: string
  readonly #machine: TestMachine
  readonly #random: Random
  readonly #keepsJobs: boolean
  /** One content, or two while a change is under way or its outcome is unknown. */
  #allowed: string[]
  #count = 0
  /** How often each command may have run. */
  readonly #commands = new Map<string, number[]>()

  constructor(
    name: string,
    machine: TestMachine,
    random: Random,
    { keepsJobs }: { keepsJobs: boolean },
  ) {
    this.#name = name
    this.#machine = machine
    this.#random = random
    this.#keepsJobs = keepsJobs
    this.#allowed = [`<${name}-0>\n`]
  }

  async prepare(): Promise<void> {
    await this.#machine.write(this.#name, this.#allowed[0]!)
    await this.#machine.write(`${LOGS}/${this.#name}`, '')
  }

  operate(agent: Agent): Promise<Outcome> {
    const id = `${this.#name}-${++this.#count}`
    return this.#random.pick([
      () => this.#write(agent, id),
      () => this.#edit(agent, id),
      () => this.#read(agent),
      () => this.#command(agent, id),
      () => this.#job(agent, id),
      () => this.#search(agent),
      ...(this.#keepsJobs ? [() => this.#keptJob(agent, id)] : []),
    ])()
  }

  /** Reads until it works. dsh wants that before a change, and it ends any doubt. */
  async settle(agent: Agent): Promise<void> {
    const works = async (): Promise<boolean> => (await this.#read(agent)) === 'done'
    await waitFor(`${this.#name} to read its file`, works, 120_000)
  }

  checkFile(): string {
    const content = readFileSync(`${this.#machine.rootOnHub}/srv/app/${this.#name}`, 'utf8')
    const seen = `${content.length} bytes from ${JSON.stringify(content.slice(0, 20))}`
    assert(this.#allowed.includes(content), `${this.#name}: a torn, lost or late write: ${seen}`)
    return content
  }

  checkCommands(): void {
    const log = readFileSync(`${this.#machine.rootOnHub}${LOGS}/${this.#name}`, 'utf8').split('\n')
    for (const [id, allowed] of this.#commands) {
      const runs = log.filter((line) => line === id).length
      assert(
        allowed.includes(runs),
        `${id} ran ${runs} times, and dsh's answer meant ${allowed.join(' or ')}`,
      )
    }
  }

  #write(agent: Agent, id: string): Promise<Outcome> {
    const content = `<${id}>\n${FILLER.repeat(this.#random.pick([0, 1, 10, 100, 100, 1500]))}`
    return this.#change(agent, content, 'write', { content })
  }

  #edit(agent: Agent, id: string): Promise<Outcome> {
    const old_string = firstLine(this.#allowed[0]!)
    const content = this.#allowed[0]!.replace(old_string, `<${id}>`)
    return this.#change(agent, content, 'edit', { old_string, new_string: `<${id}>` })
  }

  async #change(agent: Agent, content: string, tool: string, args: object): Promise<Outcome> {
    this.#allowed = [this.#allowed[0]!, content]
    const outcome = this.#judge(await agent.call(tool, { file_path: this.#name, ...args }))
    if (outcome === 'done') this.#allowed.shift()
    if (outcome === 'failed') this.#allowed.pop()
    this.checkFile()
    return outcome
  }

  async #read(agent: Agent): Promise<Outcome> {
    const answer = await agent.call('read', { file_path: this.#name, limit: 1 })
    const outcome = this.#judge(answer)
    if (outcome !== 'done') return outcome
    const content = this.checkFile()
    const lines = content.split('\n').length - 1
    assert(answer.includes(`1: ${firstLine(content)}\n`), `${this.#name}: a stale read: ${answer}`)
    assert.match(answer, new RegExp(`(of|total) ${lines}\\b`), `${this.#name}: a short read`)
    this.#allowed = [content]
    return outcome
  }

  async #search(agent: Agent): Promise<Outcome> {
    const answer = await agent.call('grep', { pattern: '^<', path: this.#name })
    const outcome = this.#judge(answer)
    if (outcome === 'done') assert(answer.includes(firstLine(this.#allowed[0]!)), answer)
    return outcome
  }

  async #command(agent: Agent, id: string): Promise<Outcome> {
    const code = this.#random.pick([1, 3, 255])
    const pause = this.#random.pick([0, 0, 0.3])
    const answer = await agent.bash(
      `${this.#logging(id)}; sleep ${pause}; echo ${id}; exit ${code}`,
    )
    const outcome = this.#judge(answer)
    if (outcome === 'done') assert.equal(answer, `${id}\n[exit code: ${code}]`)
    return this.#noteCommand(id, outcome)
  }

  async #job(agent: Agent, id: string): Promise<Outcome> {
    const command = `${this.#logging(id)}; ${PRINT_JOB_LINES}`
    const started = await agent.bash(command, { run_in_background: true })
    const job_id = /^started background job (\S+)/.exec(started)?.[1]
    if (!job_id) return this.#noteCommand(id, this.#judge(started))

    const answers: string[] = []
    const ended = async (): Promise<boolean> => {
      answers.push(await agent.call('job_output', { job_id, wait: true, timeout_ms: 400 }))
      return /\[status: (?!running)/.test(answers.at(-1)!)
    }
    await waitFor(`${id} to end`, ended, 120_000)
    const output = answers.join('\n')
    if (!output.endsWith('[status: completed, exit code: 0]')) {
      return this.#noteCommand(id, this.#judge(`Error: ${output}`))
    }
    assert.deepEqual(output.match(/^line .*/gm), JOB_LINES, `${id}: a gap or repeat in\n${output}`)
    return this.#noteCommand(id, 'done')
  }

  async #keptJob(agent: Agent, id: string): Promise<Outcome> {
    const command = `${this.#logging(id)}; ${PRINT_JOB_LINES}; exit 3`
    const outcome = this.#judge(
      await agent.call('machine_job', { action: 'start', name: id, command }),
    )
    if (outcome !== 'done') return this.#noteCommand(id, outcome)
    const ended = async (): Promise<string | false> => {
      const text = await agent.call('machine_job', { action: 'wait', name: id })
      return this.#judge(text) === 'done' && text
    }
    const answer = await waitFor(`${id} to end`, ended, 120_000)
    assert(answer.startsWith(`${this.#machine.name}:${id} (exit 3`), answer)
    if (!answer.includes('disk was full')) assert.deepEqual(answer.match(/^line .*/gm), JOB_LINES)
    return this.#noteCommand(id, 'done')
  }

  #logging(id: string): string {
    return `echo ${id} >>${LOGS}/${this.#name}`
  }

  #noteCommand(id: string, outcome: Outcome): Outcome {
    this.#commands.set(id, { done: [1], failed: [0], unknown: [0, 1] }[outcome])
    return outcome
  }

  /** An error must be about the link or the disk. One that does not say "unknown" did nothing. */
  #judge(answer: string): Outcome {
    if (!answer.startsWith('Error')) return 'done'
    const isFault = answer.includes(this.#machine.name) || /no space/i.test(answer)
    assert(
      isFault && !answer.includes('may be hung'),
      `${this.#name}: an error that no fault explains: ${answer}`,
    )
    return /unknown|not known|may have|may or may not/i.test(answer) ? 'unknown' : 'failed'
  }
}

function firstLine(text: string): string {
  return text.slice(0, text.indexOf('\n'))
}
