import type { Machines } from '../machines/registry.ts'
import type { Owner, Service } from '../owner/owner.ts'
import type { Worlds } from '../world/worlds.ts'
import { Forwards, type ForwardRequest } from './forwards.ts'
import type { ForwardStatus } from './route.ts'

interface Registry {
  machines: Machines
  worlds: Worlds
}

/** Forwards outlive a command, so the process that owns $DSH_HOME keeps them for all the others. */
export function forwardService({ machines, worlds }: Registry): Service {
  const forwards = new Forwards(machines, worlds)
  return {
    methods: {
      'forward.list': () => forwards.list(),
      'forward.open': (request: ForwardRequest) => forwards.open(request),
      'forward.close': ({ key }: { key: string }) => forwards.close(key),
      'forward.restore': () => forwards.restore(),
    },
    busy: () => forwards.areOpen,
    close: () => forwards.closeAll(),
  }
}

export interface ForwardControl {
  list(): Promise<ForwardStatus[]>
  /** The machine is sent whole, since the owner does not know one from another process's config. */
  open(request: ForwardRequest): Promise<ForwardStatus>
  close(key: string): Promise<void>
  restore(): Promise<void>
}

/** The calling side of `forwardService`. */
export function forwardControl(owner: Owner, { machines, worlds }: Registry): ForwardControl {
  return {
    // With no owner, nothing is open and only the saved ones are left to list.
    list: async () =>
      (await owner.ask<ForwardStatus[]>('forward.list')) ?? new Forwards(machines, worlds).list(),
    open: (request) => owner.call('forward.open', request),
    close: (key) => owner.call('forward.close', { key }),
    restore: () => owner.call('forward.restore'),
  }
}
