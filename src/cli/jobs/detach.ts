import { reach } from '../../exec/target.ts'
import type { KeptJob } from '../../jobs/job.ts'
import { KeptJobs, newJobName, parseJobName } from '../../jobs/jobs.ts'
import { pathOn } from '../../link/facts.ts'
import type { World } from '../../world/world.ts'
import type { Report } from '../command.ts'
import { note } from '../output.ts'

interface Detached {
  name: string | undefined
  command: string
  cwd: string | undefined
}

type Started = { machine: string } & (KeptJob | { error: string })

/** `farhand exec --detach`: one job of the same name on each machine. */
export async function startDetached(
  worlds: World[],
  { command, cwd, ...given }: Detached,
  signal: AbortSignal,
  report: Report,
): Promise<number> {
  const name = parseJobName(given.name ?? newJobName())
  const start = async (world: World): Promise<Started> => {
    const machine = world.machine.name
    try {
      const folder = pathOn(await reach(world, signal), cwd)
      const request = { name, command, cwd: folder, withholdsNothing: true }
      return { machine, ...(await new KeptJobs(world, signal).start(request)) }
    } catch (error) {
      note(`farhand: ${(error as Error).message}`)
      return { machine, error: (error as Error).message }
    }
  }
  const results = await Promise.all(worlds.map(start))
  const started = results.filter((result) => !('error' in result))
  const lines = started.map(
    ({ machine }) =>
      `Started ${machine}:${name}. Follow it with: farhand jobs log ${machine}:${name} -f`,
  )
  report(results, lines.join('\n'))
  return started.length === results.length ? 0 : 1
}
