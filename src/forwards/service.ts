import type { Machines } from '../machines/registry.ts'
import type { Worlds } from '../world/worlds.ts'
import { Forwards, type Forward, type ForwardRequest } from './forwards.ts'

interface ForwardService {
  methods: {
    'forward.list'(): Forward[]
    'forward.open'(request: ForwardRequest): Promise<Forward>
    'forward.close'(request: { localPort: number }): Promise<void>
  }
  busy(): boolean
  close(): Promise<void>
}

/** Forwards outlive a command, so the process that owns $DSH_HOME keeps them for all the others. */
export function forwardService(hub: { machines: Machines; worlds: Worlds }): ForwardService {
  const forwards = new Forwards(hub.machines, hub.worlds)
  return {
    methods: {
      'forward.list': () => forwards.list(),
      'forward.open': (request) => forwards.open(request),
      'forward.close': ({ localPort }) => forwards.close(localPort),
    },
    busy: () => forwards.list().length > 0,
    close: () => forwards.closeAll(),
  }
}

interface Owner {
  call<T>(method: string, params?: unknown): Promise<T>
  ask<T>(method: string, params?: unknown): Promise<T | undefined>
}

export interface ForwardControl {
  list(): Promise<Forward[]>
  open(request: {
    machineId: string
    remotePort: number
    localPort?: number | undefined
  }): Promise<Forward>
  close(localPort: number): Promise<void>
}

/** The calling side of `forwardService`. */
export function forwardControl(owner: Owner, machines: Machines): ForwardControl {
  return {
    list: async () => (await owner.ask<Forward[]>('forward.list')) ?? [],
    async open({ machineId, remotePort, localPort }) {
      // Sent whole, because the owner does not know a machine from another process's config.
      const machine = machines.byId(machineId)
      if (machine === undefined) throw new Error('That machine has been removed.')
      return owner.call('forward.open', { machine, remotePort, localPort })
    },
    close: (localPort) => owner.call('forward.close', { localPort }),
  }
}
