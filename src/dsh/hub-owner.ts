/** Whoever becomes the owner runs every service, since any other process may then call for one. */
import type { Machines } from '../machines/registry.ts'
import { forwardControl, forwardService, type ForwardControl } from '../forwards/service.ts'
import type { Worlds } from '../world/worlds.ts'
import { Owner } from '../owner/owner.ts'
import { fleetService } from '../fleet/service.ts'

const owners = new WeakMap<Worlds, Owner>()

export function hubOwner({ machines, worlds }: { machines: Machines; worlds: Worlds }): Owner {
  const owner =
    owners.get(worlds) ??
    new Owner(machines.home, async () => [
      await fleetService(machines, worlds),
      forwardService({ machines, worlds }),
    ])
  owners.set(worlds, owner)
  return owner
}

export function hubForwards(hub: { machines: Machines; worlds: Worlds }): ForwardControl {
  return forwardControl(hubOwner(hub), hub)
}

/** For a process that stays: it becomes the owner when it can, and then opens the saved forwards. */
export async function becomeOwner(hub: { machines: Machines; worlds: Worlds }): Promise<void> {
  const owner = hubOwner(hub)
  await owner.keep()
  if (owner.owning) await hubForwards(hub).restore()
}
