/** What the plugin's parts share: the machines, their live worlds, and the workspaces on them. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { CodedError } from '../coded-error.ts'
import { pathOn } from '../link/facts.ts'
import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import type { World } from '../world/world.ts'
import type { Worlds } from '../world/worlds.ts'
import type { Place } from './anchor-path.ts'
import type { Anchors } from './anchors.ts'
import type { Notice } from './session/notice.ts'

/** The name under which the hub is a dsh service. */
export const HUB_SERVICE = 'farhand'

export class Hub {
  readonly machines: Machines
  readonly worlds: Worlds
  readonly anchors: Anchors
  /** Asked as each remote turn reaches its machine, within the turn's first round trip. */
  readonly onArrival: ((agent: Agent, place: Place) => Promise<Notice | undefined>)[] = []
  /** Awaited while the machines are still connected. */
  readonly beforeClose: (() => Promise<void>)[] = []

  constructor(machines: Machines, worlds: Worlds, anchors: Anchors) {
    this.machines = machines
    this.worlds = worlds
    this.anchors = anchors
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.beforeClose.map((finish) => finish()))
    await this.worlds.closeAll()
  }

  /** A machine's name, or the last one that it had. */
  nameOf(machineId: string): string {
    const machine = this.machines.byId(machineId)
    return machine?.name ?? this.anchors.list(machineId)[0]?.machineName ?? machineId
  }

  /** The world that holds `place`. Never dials; throws if the machine has been removed. */
  worldOf(place: Pick<Place, 'machineId'>): World {
    const machine = this.machines.byId(place.machineId)
    if (machine !== undefined) return this.worlds.get(machine)
    const name = this.nameOf(place.machineId)
    throw new CodedError(
      'machine-removed',
      `This workspace is on ${name}, which has been removed from this dsh, so nothing more can run there. ` +
        'Add the machine and its folder again, and start a new session there.',
      { values: { machine: name } },
    )
  }

  /** Check a directory as a person typed it, and make its anchor. One round trip. */
  async openWorkspace(
    machine: Machine,
    typedPath: string,
    signal?: AbortSignal,
  ): Promise<{ anchor: string; path: string }> {
    const world = this.worlds.get(machine)
    const typed = pathOn(await world.connect(signal), typedPath)
    const directory = await world.files.resolve(typed, signal && { signal })
    const info = await world.files.stat(directory, signal)
    const values = { machine: machine.name, path: typed }
    if (info === undefined) {
      const message = `${typed} does not exist on ${machine.name}; create it, or name another directory.`
      throw new CodedError('FS_NOT_FOUND', message, { values })
    }
    if (info.type !== 'directory') {
      const message = `${typed} on ${machine.name} is a file; name the directory that holds it.`
      throw new CodedError('FS_NOT_DIRECTORY', message, { values })
    }
    // The real path, because `..` and `pwd` must mean the same to file tools and to commands.
    const path = directory.realPath
    return { anchor: this.anchors.create(machine, path), path }
  }
}
