// The sidebar's rows for remote workspaces.
import { basename } from 'node:path'
import type { WorkspaceRegistry } from '@deepseek-ai/dsh-workspace'
import type { Machine } from '../../machines/machine.ts'
import { Queue } from '../../queue.ts'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import { rowTitle } from './row-title.ts'

interface Row {
  row: ReturnType<WorkspaceRegistry['list']>[number]
  /** On the machine. */
  path: string
}

export class Rows {
  readonly #hub: Hub
  readonly #registry: WorkspaceRegistry
  readonly #turns = new Queue()

  constructor(hub: Hub, registry: WorkspaceRegistry) {
    this.#hub = hub
    this.#registry = registry
  }

  /** Gives the row's anchor. */
  async add(machine: Machine, typedPath: string, signal: AbortSignal): Promise<string> {
    const { anchor } = await this.#hub.openWorkspace(machine, typedPath, signal)
    await this.#registry.create(anchor, basename(anchor))
    await this.retitle()
    return anchor
  }

  byMachine(): Map<string, Row[]> {
    const rows = new Map<string, Row[]>()
    for (const row of this.#registry.list()) {
      const place = placeOf(row.path)
      if (place)
        rows.set(place.machineId, [...(rows.get(place.machineId) ?? []), { row, path: place.path }])
    }
    return rows
  }

  async remove(machineId: string): Promise<void> {
    for (const { row } of this.byMachine().get(machineId) ?? []) await this.#registry.delete(row.id)
    this.#hub.anchors.retire(machineId)
  }

  /** Follows machines that are renamed or removed, and folders that come to share a name. */
  retitle(): Promise<void> {
    const { anchors, machines } = this.#hub
    return this.#turns.run(async () => {
      const lastNames = new Map(anchors.list().map((one) => [one.machineId, one.machineName]))
      for (const [id, rows] of this.byMachine()) {
        const machine = { name: machines.byId(id)?.name, lastName: lastNames.get(id) ?? id }
        const paths = rows.map(({ path }) => path)
        for (const { row, path } of rows) {
          // dsh makes rows of its own for headless sessions, named as if they were local.
          const given = row.title === basename(row.path) ? undefined : row.title
          const title = rowTitle(given, path, paths, machine)
          if (title !== row.title) await row.setTitle(title)
        }
      }
      for (const [id, lastName] of lastNames) {
        const { name = lastName } = machines.byId(id) ?? {}
        if (name !== lastName) anchors.rename(id, name)
      }
    })
  }
}
