import type { Context } from '@deepseek-ai/cordis'
import { describeJob } from '../../jobs/job.ts'
import { printable } from '../../printable.ts'
import type { Hub } from '../hub.ts'
import type { JobNews } from './news.ts'

export async function sayWhatStays(_ctx: Context, _hub: Hub, news: JobNews): Promise<void> {
  for (const { world, job } of news.ownRunning) {
    process.stderr.write(`${printable(`Still running: ${describeJob(world.machine.name, job)}`)}\n`)
  }
}
