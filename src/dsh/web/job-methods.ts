// Kept jobs, for cards and badges.
import { KeptJobs } from '../../jobs/jobs.ts'
import type { KeptJob } from '../../jobs/job.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { type JobsApi, LOG_TAIL_BYTES } from './protocol.ts'
import type { Input, Methods } from './rpc.ts'

/** A browser has six connections to dsh, and silent machines must not hold them all. */
const PATIENCE_MS = 1500

export function jobMethods({ machines, worlds }: Hub): Methods<JobsApi> {
  const worldOf = (input: Input): World => worlds.get(machines.get(input.text('id')))
  const listings = new WeakMap<World, Promise<KeptJob[]>>()
  return {
    async listJobs(input) {
      const world = worldOf(input)
      if (world.link.state !== 'connected') return null
      const listing = listings.get(world) ?? KeptJobs.inBackground(world).list()
      listings.set(world, listing)
      // A slow answer is kept for the next call.
      if (!(await settlesWithin(listing, PATIENCE_MS))) return null
      listings.delete(world)
      return listing
    },
    async readJobLog(input) {
      const jobs = KeptJobs.inBackground(worldOf(input))
      const piece = await jobs.log(input.text('name'), input.number('from'), LOG_TAIL_BYTES)
      const { start, total } = piece
      return { start, total, base64: Buffer.from(piece.bytes).toString('base64') }
    },
    async stopJob(input) {
      await new KeptJobs(worldOf(input)).stop(input.text('name'))
    },
    removeJob: (input) => new KeptJobs(worldOf(input)).remove(input.text('name')),
  }
}
