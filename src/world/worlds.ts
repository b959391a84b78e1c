import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { Machine } from '../machines/machine.ts'
import type { Asker } from '../ssh/askpass.ts'
import type { Farewell } from './processes/roster.ts'
import { World } from './world.ts'

/** Each is read when it is needed, so a change in it leaves all that is known of the machine true. */
const LIVE_SETTINGS = ['name', 'tags', 'writable', 'passEnv', 'leaseSeconds', 'deadLinkSeconds']

/** The one World of each machine in use. */
export class Worlds extends EventEmitter<{ state: [world: World] }> {
  asker: Asker | undefined
  readonly #byId = new Map<string, World>()
  /** Of Worlds that others have replaced. */
  readonly #closings: Promise<unknown>[] = []

  constructor(asker?: Asker) {
    super()
    this.asker = asker
  }

  /** Never dials. Changed ssh settings apply from the next dial. */
  get(machine: Machine): World {
    const world = this.#byId.get(machine.id)
    if (world === undefined) return this.#create(machine)
    if (world.machine === machine) return world
    if (!isDeepStrictEqual(world.machine.enter, machine.enter)) {
      // It is another place, in which the old one's PIDs and paths mean nothing.
      this.#closings.push(world.close())
      return this.#create(machine)
    }
    const isSame = isDeepStrictEqual(lastingSettings(world.machine), lastingSettings(machine))
    world.machine = machine
    if (!isSame) world.settingsChanged()
    return world
  }

  peek(id: string): World | undefined {
    return this.#byId.get(id)
  }

  async close(id: string): Promise<Farewell> {
    const world = this.#byId.get(id)
    this.#byId.delete(id)
    return (await world?.close()) ?? { unreached: 0, left: [] }
  }

  /** For the end of the process: a World that is asked for meanwhile is a closed one. */
  async closeAll(): Promise<void> {
    await Promise.all([
      ...Array.from(this.#byId.values(), (world) => world.close()),
      ...this.#closings,
    ])
  }

  /** The same, with what each machine was left with. It may be asked after `closeAll` too. */
  farewells(): Promise<(Farewell & { machine: Machine })[]> {
    return Promise.all(
      Array.from(this.#byId.values(), async (world) => ({
        ...(await world.close()),
        machine: world.machine,
      })),
    )
  }

  #create(machine: Machine): World {
    const world = new World(machine, () => this.asker)
    world.link.on('state', () => this.emit('state', world))
    this.#byId.set(machine.id, world)
    return world
  }
}

function lastingSettings(machine: Machine): object {
  return Object.entries(machine).filter(([name]) => !LIVE_SETTINGS.includes(name))
}
