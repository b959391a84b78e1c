import { reach } from '../../exec/target.ts'
import { progressOf, roughly, shortCommand, type KeptJob } from '../../jobs/job.ts'
import { KeptJobs } from '../../jobs/jobs.ts'
import { splitSelectors } from '../../machines/select.ts'
import type { World } from '../../world/world.ts'
import type { Report } from '../command.ts'
import { note, table } from '../output.ts'
import { worldsOf, type Session } from '../session.ts'

interface Listing {
  machine: string
  jobs: KeptJob[]
  error?: string
}

/** Asks every machine at once, and prints each answer as it comes. */
export async function listJobs(
  names: string,
  session: Session,
  json: boolean,
  report: Report,
): Promise<number> {
  const worlds = await worldsOf(splitSelectors(names), session)
  const listings = await Promise.all(
    worlds.map(async (world) => {
      const listing = await listingOf(world, session.signal)
      if (json) return listing
      if (listing.error) note(`farhand: ${listing.error}`)
      report(null, table(listing.jobs.map((job) => rowOf(listing.machine, job))))
      return listing
    }),
  )
  const answered = listings.every(({ error }) => error === undefined)
  const isEmpty = listings.every(({ jobs }) => jobs.length === 0)
  report(listings, answered && isEmpty ? 'No jobs. Start one with farhand exec --detach.' : '')
  return answered ? 0 : 1
}

async function listingOf(world: World, signal: AbortSignal): Promise<Listing> {
  const machine = world.machine.name
  try {
    await reach(world, signal)
    return { machine, jobs: await new KeptJobs(world, signal).list() }
  } catch (error) {
    signal.throwIfAborted()
    return { machine, jobs: [], error: (error as Error).message }
  }
}

function rowOf(machine: string, job: KeptJob): string[] {
  const started = `started ${roughly(Date.now() - job.startedAt)} ago`
  return [`${machine}:${job.name}`, progressOf(job), started, shortCommand(job)]
}
