// Fleet's targets, on a relay, a hub and machines in network namespaces.
// FLEET_SIZE sets the size of the crowd (500), and 0 leaves it out.
import { join } from 'node:path'
import { runIsolated } from '../../test/support/fleet-network.ts'
import { needs } from '../../test/support/needs.ts'

export async function bench(): Promise<void> {
  if (needs('root', 'ip', 'nft', 'sshd', 'chromium').skip) return
  for (const part of ['fleet-one.ts', 'fleet-crowd.ts']) {
    const status = runIsolated([join(import.meta.dirname, 'support', part)])
    if (status !== 0) throw new Error(`${part} ended with ${status}`)
  }
}
