import { farewellLines, leftRunning } from '../../jobs/strays.ts'
import { printable } from '../../printable.ts'
import type { Hub } from '../hub.ts'
import { printLine } from '../start-up.ts'
import type { JobNews } from './news.ts'

/** Closes the machines, and says what dsh leaves running on them. */
export async function sayWhatStays(hub: Hub, news: JobNews): Promise<void> {
  const kept = news.ownRunning.map(({ world, job }) => leftRunning(world.machine.name, job))
  for (const line of [...kept, ...farewellLines(await hub.worlds.farewells())])
    printLine(printable(line))
}
