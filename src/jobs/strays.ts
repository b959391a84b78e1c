/** What ordinary commands have left running, shown among the kept jobs. */
import type { Stray } from '../world/processes/strays.ts'
import type { Worlds } from '../world/worlds.ts'
import { describeJob, type KeptJob } from './job.ts'

const PREFIX = 'stray-'

export const isStrayName = (name: string): boolean => /^stray-\w+-\d+$/.test(name)
export const strayIdOf = (name: string): string => name.slice(PREFIX.length)

export function strayAsJob({ id, kind, command, cwd, startedAt, logFiles }: Stray): KeptJob {
  return { name: PREFIX + id, origin: kind, command, cwd, state: 'running', startedAt, logFiles }
}

export function leftRunning(machine: string, job: KeptJob): string {
  return `left running, see \`farhand jobs\`: ${describeJob(machine, job)}`
}

/** What a process that is ending should say of the work that it leaves on machines. */
export function farewellLines(farewells: Awaited<ReturnType<Worlds['farewells']>>): string[] {
  return farewells.flatMap(({ machine: { name }, left, unreached }) => {
    const lines = left.map((stray) => leftRunning(name, strayAsJob(stray)))
    if (unreached === 0) return lines
    const commands = unreached === 1 ? 'a command' : `${unreached} commands`
    return [
      ...lines,
      `${name} could not be reached to end ${commands}; see \`farhand jobs ${name}\`.`,
    ]
  })
}
