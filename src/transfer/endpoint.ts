import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { expandHome } from '../expand-home.ts'
import { pathOn } from '../link/facts.ts'
import type { Policy } from '../world/policy.ts'
import type { World } from '../world/world.ts'
import type { Pair } from './entries.ts'
import { HubSite } from './hub/site.ts'
import { PosixSite } from './posix/site.ts'
import type { Site } from './site.ts'

/** A path on a machine or on the hub, as somebody wrote it. */
export interface Endpoint {
  /** Undefined for the hub. */
  world: World | undefined
  path: string
  /** Where a relative path starts; the account's home by default. */
  cwd?: string | undefined
  /** Whether a copy goes inside it, under the source's own name, even if that is a folder. */
  isContainer?: boolean
  /** What may be written there; anything by default. */
  policy?: Policy | undefined
}

/** Connects both ends. `signal` stops all that the sites do. */
export function sitesOf([a, b]: Pair<Endpoint>, signal?: AbortSignal): Promise<Pair<Site>> {
  return Promise.all([siteOf(a, signal), siteOf(b, signal)])
}

async function siteOf({ world, policy }: Endpoint, signal?: AbortSignal): Promise<Site> {
  if (world === undefined) return new HubSite(signal)
  const facts = await world.connect(signal)
  if (facts.system.name !== 'posix') {
    throw new Error(
      `${world.machine.name} runs Windows, which farhand cannot copy to or from: use scp.`,
    )
  }
  // The fence judges the real path; the sandbox keeps a confined job from bending it afterwards.
  const confines = policy?.mode === 'workspace-write' && (await world.account()).sandbox
  return new PosixSite(world, facts, confines ? policy : undefined, signal)
}

/** A machine must have been connected. */
export function absolutePathOf({ world, path, cwd }: Endpoint): string {
  if (path.includes('\0')) throw new Error('A path cannot hold a NUL character.')
  if (world) return pathOn(world.link.facts!, path, cwd)
  return resolve(cwd ?? homedir(), expandHome(path, homedir()))
}
