/** Whoever becomes the owner runs every service, since any other process may then call for one. */
import type { Machines } from '../machines/registry.ts'
import { forwardControl, forwardService, type ForwardControl } from '../forwards/service.ts'
import type { Worlds } from '../world/worlds.ts'
import { Owner, type Service } from '../owner/owner.ts'
import { fleetService } from '../fleet/service.ts'

const owners = new WeakMap<Worlds, Owner>()

export function hubOwner({ machines, worlds }: { machines: Machines; worlds: Worlds }): Owner {
  const owner =
    owners.get(worlds) ??
    new Owner(machines.home, async () => [
      await fleetService(machines, worlds),
      forwardService({ machines, worlds }),
      commandService(worlds),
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

/** How many commands a running dsh web has on a machine that it cannot reach now. */
export async function unreachedCommands(
  hub: { machines: Machines; worlds: Worlds },
  id: string,
): Promise<number> {
  return (await hubOwner(hub).ask<number>('commands.unreached', { id })) ?? 0
}

function commandService(worlds: Worlds): Service {
  return {
    methods: {
      'commands.unreached'({ id }: { id: string }): number {
        const world = worlds.peek(id)
        return world && world.link.state !== 'connected' ? world.runningCommands : 0
      },
    },
    busy: () => false,
    close: async () => {},
  }
}
