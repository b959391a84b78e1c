import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { Machine } from '../machines/machine.ts'
import type { Asker } from '../ssh/askpass.ts'
import { World } from './world.ts'

/** The one World of each machine in use. */
export class Worlds extends EventEmitter<{ state: [world: World] }> {
  asker: Asker | undefined
  readonly #byId = new Map<string, World>()

  constructor(asker?: Asker) {
    super()
    this.asker = asker
  }

  /** Never dials. Changed ssh settings apply from the next dial. */
  get(machine: Machine): World {
    const world = this.#byId.get(machine.id) ?? this.#create(machine)
    if (world.machine !== machine && !isDeepStrictEqual(world.machine, machine)) {
      world.machine = machine
      world.settingsChanged()
    }
    return world
  }

  peek(id: string): World | undefined {
    return this.#byId.get(id)
  }

  async close(id: string): Promise<void> {
    const world = this.#byId.get(id)
    this.#byId.delete(id)
    await world?.close()
  }

  /** For the end of the process: a World that is asked for meanwhile is a closed one. */
  async closeAll(): Promise<void> {
    await Promise.all(Array.from(this.#byId.values(), (world) => world.close()))
  }

  #create(machine: Machine): World {
    const world = new World(machine, () => this.asker)
    world.link.on('state', () => this.emit('state', world))
    this.#byId.set(machine.id, world)
    return world
  }
}
