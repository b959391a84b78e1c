import { randomBytes } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import { Queue } from '../queue.ts'
import type { Worlds } from '../world/worlds.ts'
import { freeLocalPort, inUse } from './local.ts'
import { openerOf } from './opener.ts'
import { inUseThere } from './reverse.ts'
import { checkDestination, forwardError, keyOf, parsePort } from './route.ts'
import type { ForwardStatus, Route } from './route.ts'
import { SavedForwards, type ForwardRecord } from './saved.ts'
import { Tunnel } from './tunnel.ts'

const MAX_FORWARDS = 100

export interface ForwardRequest {
  machine: Machine
  /** A local route with port 0 takes its destination's port if that is free, else any. */
  route: Route
  /** So that it returns when dsh web starts. */
  save?: boolean | undefined
}

/** Every forward of one hub, open or saved. */
export class Forwards {
  readonly #machines: Machines
  readonly #worlds: Worlds
  readonly #saved: SavedForwards
  readonly #live = new Map<string, { record: ForwardRecord; tunnel: Tunnel; wasAdded: boolean }>()
  /** Changes take turns, so that two cannot pick one free port. */
  readonly #turns = new Queue()

  constructor(machines: Machines, worlds: Worlds) {
    this.#machines = machines
    this.#worlds = worlds
    this.#saved = new SavedForwards(machines.home)
  }

  get areOpen(): boolean {
    return this.#live.size > 0
  }

  list(): ForwardStatus[] {
    const saved = this.#saved.read()
    const live = Array.from(this.#live, ([key, { record, tunnel }]) => {
      const { machineId, route } = record
      const machine = this.#machines.byId(machineId) ?? tunnel.world.machine
      return {
        key,
        machineId,
        machine: machine.name,
        route,
        saved: saved.has(key),
        ...tunnel.status,
      }
    })
    const resting = [...saved].flatMap(([key, { machineId, route }]): ForwardStatus[] => {
      const machine = this.#machines.byId(machineId)?.name
      if (machine === undefined || this.#live.has(key)) return []
      return [{ key, machineId, machine, route, saved: true, state: 'saved' }]
    })
    return [...live, ...resting]
  }

  /** Asking again for a forward that exists returns it. */
  async open({ machine, route, save }: ForwardRequest): Promise<ForwardStatus> {
    if (route.kind !== 'proxy') checkDestination(route.to)
    if (route.kind !== 'local' || route.port !== 0) parsePort(route.port)
    await this.#worlds.get(machine).connect()
    return this.#turns.run(async () => {
      const record = await this.#recordFor(machine, route)
      const key = keyOf(machine.id, record.route)
      if (!this.#live.has(key)) {
        const tunnel = this.#tunnelFor(machine, record)
        await tunnel.start()
        this.#keep(record, tunnel)
      }
      if (save) await this.#saved.set(key, record)
      return this.list().find((forward) => forward.key === key)!
    })
  }

  /** Opens the saved ones, each as soon as its machine can be reached. */
  restore(): Promise<void> {
    return this.#turns.run(async () => {
      for (const [key, record] of this.#saved.read()) {
        const machine = this.#machines.byId(record.machineId)
        if (machine === undefined || this.#live.has(key)) continue
        const tunnel = this.#tunnelFor(machine, record)
        tunnel.startWhenPossible()
        this.#keep(record, tunnel)
      }
    })
  }

  /** A saved one is forgotten too. */
  async close(key: string): Promise<void> {
    if (!this.#live.has(key) && !this.#saved.read().has(key)) {
      const port = key.replace(/.*:/, '')
      throw forwardError('forward-missing', `No forward listens on port ${port}.`, { port })
    }
    await this.#saved.set(key)
    await this.#drop(key)
  }

  /** The saved ones stay saved. */
  async closeAll(): Promise<void> {
    await this.#turns.run(() => Promise.all([...this.#live.keys()].map((key) => this.#drop(key))))
  }

  /** That of the same forward if there is one, else a new one on a port that is free. */
  async #recordFor(machine: Machine, wanted: Route): Promise<ForwardRecord> {
    const all = this.list()
    const same = all.find(
      ({ machineId, route }) =>
        machineId === machine.id &&
        isDeepStrictEqual(route, { ...wanted, port: wanted.port || route.port }),
    )
    if (same) return this.#live.get(same.key)?.record ?? this.#saved.read().get(same.key)!
    if (all.length >= MAX_FORWARDS) {
      const message = `There are ${MAX_FORWARDS} forwards; close one.`
      throw forwardError('forward-too-many', message, { limit: MAX_FORWARDS })
    }
    const isTaken = (port: number): boolean =>
      all.some(({ key }) => key === keyOf(machine.id, { ...wanted, port }))
    const port = await portFor(wanted, machine.name, isTaken)
    const secret = wanted.kind === 'proxy' && { secret: newSecret() }
    return { machineId: machine.id, route: { ...wanted, port }, ...secret }
  }

  #tunnelFor(machine: Machine, { route, secret = newSecret() }: ForwardRecord): Tunnel {
    const world = this.#worlds.get(machine)
    return new Tunnel(world, openerOf(world, route, secret))
  }

  #keep(record: ForwardRecord, tunnel: Tunnel): void {
    if (this.#live.size === 0) this.#machines.on('change', this.#closeThoseRemoved)
    // A machine from another process's configuration is never in this registry.
    const wasAdded = this.#machines.byId(record.machineId) !== undefined
    this.#live.set(keyOf(record.machineId, record.route), { record, tunnel, wasAdded })
  }

  async #drop(key: string): Promise<void> {
    const { tunnel } = this.#live.get(key) ?? {}
    this.#live.delete(key)
    if (this.#live.size === 0) this.#machines.off('change', this.#closeThoseRemoved)
    await tunnel?.close()
  }

  readonly #closeThoseRemoved = (): void => {
    for (const [key, { record, wasAdded }] of this.#live) {
      if (wasAdded && !this.#machines.byId(record.machineId)) this.close(key).catch(() => {})
    }
  }
}

const newSecret = (): string => randomBytes(16).toString('hex')

async function portFor(
  route: Route,
  machine: string,
  isTaken: (port: number) => boolean,
): Promise<number> {
  if (route.kind !== 'local') {
    if (isTaken(route.port)) throw inUseThere(machine, route.port)
    return route.port
  }
  const claim = async (port: number): Promise<number> => {
    if (isTaken(port)) throw inUse(port)
    return freeLocalPort(port)
  }
  if (route.port !== 0) return claim(route.port)
  return claim('port' in route.to ? route.to.port : 0).catch(() => claim(0))
}
