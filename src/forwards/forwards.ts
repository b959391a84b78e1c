import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import { Queue } from '../queue.ts'
import type { World } from '../world/world.ts'
import type { Worlds } from '../world/worlds.ts'
import { Tunnel } from './tunnel.ts'

const MAX_FORWARDS = 100

export interface Forward {
  machineId: string
  /** The machine's name. */
  machine: string
  remotePort: number
  localPort: number
  url: string
  /** 'waiting' while the link is down; it opens again by itself. */
  state: 'open' | 'waiting'
  error?: string
}

export interface ForwardRequest {
  machine: Machine
  remotePort: number
  localPort?: number | undefined
}

/** Ports on the hub's loopback that lead to ports on machines' loopbacks. */
export class Forwards {
  readonly #machines: Machines
  readonly #worlds: Worlds
  readonly #tunnels = new Map<number, Tunnel>()
  /** Opens take turns, so that two cannot pick one free port. */
  readonly #turns = new Queue()

  constructor(machines: Machines, worlds: Worlds) {
    this.#machines = machines
    this.#worlds = worlds
  }

  list(): Forward[] {
    return [...this.#tunnels.values()].map(describe)
  }

  /** Asking again for a forward that exists returns it. */
  async open({ machine, remotePort, localPort }: ForwardRequest): Promise<Forward> {
    checkPort(remotePort)
    if (localPort !== undefined) checkPort(localPort)
    const world = this.#worlds.get(machine)
    await world.connect()
    return this.#turns.run(() => this.#open(world, remotePort, localPort))
  }

  async close(localPort: number): Promise<void> {
    const tunnel = this.#tunnels.get(localPort)
    if (tunnel === undefined) throw new Error(`No forward listens on port ${localPort}.`)
    this.#tunnels.delete(localPort)
    await tunnel.close()
  }

  async closeAll(): Promise<void> {
    await this.#turns.run(() =>
      Promise.all([...this.#tunnels.keys()].map((port) => this.close(port))),
    )
  }

  async #open(world: World, remotePort: number, wanted: number | undefined): Promise<Forward> {
    const { id } = world.machine
    const existing = this.list().find(
      (forward) =>
        forward.machineId === id &&
        forward.remotePort === remotePort &&
        forward.localPort === (wanted ?? forward.localPort),
    )
    if (existing) return existing
    if (this.#tunnels.size >= MAX_FORWARDS)
      throw new Error(`${MAX_FORWARDS} forwards are open; close one.`)

    const localPort = await this.#claim(wanted ?? remotePort).catch((error: unknown) => {
      if (wanted === undefined) return this.#claim(0)
      throw error
    })
    const tunnel = new Tunnel(world, localPort, remotePort)
    await tunnel.start()
    this.#tunnels.set(localPort, tunnel)
    if (this.#machines.byId(id)) this.#closeOnRemoval(id, localPort, tunnel)
    return describe(tunnel)
  }

  #closeOnRemoval(id: string, localPort: number, tunnel: Tunnel): void {
    const check = (): void => {
      if (this.#machines.byId(id) === undefined) this.close(localPort).catch(() => {})
    }
    this.#machines.on('change', check)
    tunnel.closed.addEventListener('abort', () => this.#machines.off('change', check))
  }

  /** Checks that a port is free; 0 finds one that is. */
  async #claim(port: number): Promise<number> {
    if (this.#tunnels.has(port)) throw new Error(`Port ${port} is taken by another forward.`)
    const server = createServer().listen(port, '127.0.0.1')
    try {
      await once(server, 'listening')
      return (server.address() as AddressInfo).port
    } catch (cause) {
      const denied = (cause as NodeJS.ErrnoException).code === 'EACCES'
      const fault = denied ? 'needs privileges' : 'is in use'
      throw new Error(`Port ${port} ${fault} on this computer; choose another.`, { cause })
    } finally {
      server.close()
    }
  }
}

function describe({ world, localPort, remotePort, isOpen, error }: Tunnel): Forward {
  return {
    machineId: world.machine.id,
    machine: world.machine.name,
    remotePort,
    localPort,
    url: `http://127.0.0.1:${localPort}/`,
    state: isOpen ? 'open' : 'waiting',
    ...(!isOpen && error && { error: error.message }),
  }
}

function checkPort(port: number): void {
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    throw new Error(`A port is a whole number from 1 to 65535, not ${JSON.stringify(port)}.`)
  }
}
