import { posix } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Link } from '../../link/link.ts'
import { signalTree, type Signal } from '../../link/protocol/commands.ts'
import { strays, type MarkedProcess } from '../../link/protocol/strays.ts'

/** The processes of one command that nobody follows. */
export interface Stray {
  /** Short, and the same for every hub. */
  id: string
  /** Left running by a command that has finished, or a command whose hub has gone. */
  kind: 'left' | 'orphaned'
  command: string
  cwd: string
  startedAt: number
  pid: number
  logFiles: string[]
  /** It was started through this link. */
  ours: boolean
}

const CHECK_MS = 250
const KILL_WAIT_MS = 5000

/** What commands have left running on a Linux machine, whichever hub started them. */
export class Strays {
  readonly #link: Link

  constructor(link: Link) {
    this.#link = link
  }

  async list(signal?: AbortSignal): Promise<Stray[]> {
    return describeStrays(await this.#processes(signal), this.#link)
  }

  /** TERM, then KILL once the grace is over. Nothing happens if it has gone already. */
  async stop(id: string, graceMs: number): Promise<void> {
    const members = (await this.#processes()).filter(({ record }) => idOf(record) === id)
    let known = members.map(({ pid, start }) => `${pid}.${start}`)
    const send = async (signal: Signal['signal']): Promise<void> => {
      if (known.length === 0) return
      known = (await this.#link.call(signalTree({ signal, known }))) as string[]
    }
    const killAt = performance.now() + graceMs
    await send('TERM')
    while (known.length > 0 && performance.now() < killAt + KILL_WAIT_MS) {
      await sleep(CHECK_MS)
      await send(performance.now() < killAt ? '0' : 'KILL')
    }
  }

  async #processes(signal?: AbortSignal): Promise<MarkedProcess[]> {
    const { facts } = await this.#link.line(signal)
    return facts.system.hasSh ? this.#link.call(strays(), signal) : []
  }
}

export function describeStrays(processes: readonly MarkedProcess[], { facts }: Link): Stray[] {
  const oldestFirst = processes.toSorted((a, b) => a.startedAt - b.startedAt || a.pid - b.pid)
  return Array.from(
    Map.groupBy(oldestFirst, ({ record }) => record),
    ([record, members]): Stray => {
      const { argv, cwd, startedAt, pid, outputs, isOrphaned } =
        members.find((member) => posix.basename(member.argv[0] ?? '') !== 'bwrap') ?? members[0]!
      const outputDir = posix.join(record, '../../output')
      const captured = ['stdout', 'stderr'].map((stream) =>
        posix.join(outputDir, `${posix.basename(record)}.${stream}`),
      )
      return {
        id: idOf(record),
        kind: isOrphaned ? 'orphaned' : 'left',
        command: (argv[1] === '-c' && argv[2]) || argv.join(' '),
        cwd,
        startedAt,
        pid,
        logFiles: isOrphaned ? captured : [...new Set(outputs.filter(isLogFile))],
        ours: outputDir === facts?.outputDir,
      }
    },
  )
}

/** From `…/<host>.<session>/control/job7`. */
function idOf(record: string): string {
  const [, session = '', number = ''] = /\.(\w{6})\w*\/control\/job(\d+)/.exec(record) ?? []
  return `${session}-${number}`
}

function isLogFile(target: string): boolean {
  return target.startsWith('/') && !target.startsWith('/dev/') && !target.endsWith(' (deleted)')
}
