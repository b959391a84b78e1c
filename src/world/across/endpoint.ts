import { posix, resolve, win32 } from 'node:path'
import type { Policy } from '../policy.ts'
import type { World } from '../world.ts'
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
  /** What may be written there; anything by default. */
  policy?: Policy | undefined
}

export async function siteOf({ world, policy }: Endpoint, signal?: AbortSignal): Promise<Site> {
  if (world === undefined) return new HubSite()
  const facts = await world.connect(signal)
  if (facts.platform !== 'posix') {
    throw new Error(
      `Copying to and from Windows machines (${world.machine.name}) is not supported.`,
    )
  }
  // The fence has judged the real path; the sandbox keeps a confined job from bending it afterwards.
  const confines = policy?.mode === 'workspace-write' && (await world.account()).sandbox
  return new PosixSite(world, facts, confines ? policy : undefined)
}

export function absolutePathOf({ world, path, cwd }: Endpoint, home: string): string {
  if (path.includes('\0')) throw new Error('A path cannot hold a NUL character.')
  const resolveThere =
    world === undefined ? resolve : home.startsWith('/') ? posix.resolve : win32.resolve
  return resolveThere(
    cwd ?? home,
    path.replace(/^~(?=$|\/)/, () => home),
  )
}
