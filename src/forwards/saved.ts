import { join } from 'node:path'
import { checkShape } from '../machines/shape.ts'
import { StateFile } from '../machines/state.ts'
import { checkDestination, keyOf, parsePort, type Destination, type Route } from './route.ts'

export interface ForwardRecord {
  machineId: string
  route: Route
  /** A proxy's credential. It is kept, since a job on the machine may hold it for days. */
  secret?: string
}

/** The forwards that return when dsh web starts. */
export class SavedForwards {
  readonly #file: StateFile<{ forwards: ForwardRecord[] }>

  constructor(home: string) {
    this.#file = new StateFile(join(home, 'forwards.json'), {
      version: 1,
      empty: (): { forwards: ForwardRecord[] } => ({ forwards: [] }),
      shape: {
        forwards: [{ machineId: 'string', route: checkRoute, 'secret?': /^[0-9a-f]{32}$/ }],
      },
    })
  }

  /** By key. */
  read(): Map<string, ForwardRecord> {
    return new Map(
      this.#file.read().forwards.map((record) => [keyOf(record.machineId, record.route), record]),
    )
  }

  /** With no record, forgets the key. */
  async set(key: string, record?: ForwardRecord): Promise<void> {
    if (!record && !this.read().has(key)) return
    await this.#file.update((state) => {
      const others = state.forwards.filter(
        ({ machineId, route }) => keyOf(machineId, route) !== key,
      )
      state.forwards = record ? [...others, record] : others
    })
  }
}

function checkRoute(value: unknown): void {
  checkShape(value, { kind: /^(local|reverse|proxy)$/, port: 'number' })
  const route = value as Route
  parsePort(route.port)
  if (route.kind === 'proxy') return
  checkShape(route, { to: {} })
  checkDestination(route.to as Destination)
}
