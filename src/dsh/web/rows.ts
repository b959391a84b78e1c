// The sidebar's rows for remote workspaces.
import { basename } from 'node:path'
import type { WorkspaceRegistry } from '@deepseek-ai/dsh-workspace'
import type { Machine } from '../../machines/machine.ts'
import { rulesOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'

const MACHINE_SUFFIX = / \[SSH: [^\]]+\]$/

function rowTitle(path: string, machineName: string): string {
  return `${rulesOf(path).basename(path) || path} [SSH: ${machineName}]`
}

export class Rows {
  readonly #hub: Hub
  readonly #registry: WorkspaceRegistry

  constructor(hub: Hub, registry: WorkspaceRegistry) {
    this.#hub = hub
    this.#registry = registry
  }

  /** Gives the row's anchor. */
  async add(machine: Machine, typedPath: string, signal: AbortSignal): Promise<string> {
    const { anchor, path } = await this.#hub.openWorkspace(machine, typedPath, signal)
    await this.#registry.create(anchor, rowTitle(path, machine.name))
    return anchor
  }

  byMachine(): Map<string | undefined, ReturnType<WorkspaceRegistry['list']>> {
    return Map.groupBy(this.#registry.list(), ({ path }) => this.#hub.placeOf(path)?.machineId)
  }

  async remove(machineId: string): Promise<void> {
    for (const { id } of this.byMachine().get(machineId) ?? []) await this.#registry.delete(id)
    this.#hub.anchors.retire(machineId)
  }

  /** Follows renamed machines, leaving alone whatever else the user has made of a title. */
  async retitle(): Promise<void> {
    for (const row of this.#registry.list()) {
      const place = this.#hub.placeOf(row.path)
      const name = place && this.#hub.machines.byId(place.machineId)?.name
      if (!place || !name) continue
      // dsh makes rows of its own for headless sessions, named as if they were local.
      const title =
        row.title === basename(row.path)
          ? rowTitle(place.path, name)
          : row.title.replace(MACHINE_SUFFIX, () => ` [SSH: ${name}]`)
      if (title !== row.title) await row.setTitle(title)
    }
  }
}
