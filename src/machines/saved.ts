import { join } from 'node:path'
import { isMachineId } from './identity.ts'
import {
  isRecord,
  parseMachineName,
  parseMachineSettings,
  type Machine,
  type MachineSettings,
} from './machine.ts'
import { StateFile } from './state.ts'

export interface SavedMachine {
  id: string
  name: string
  source: 'saved' | 'fleet'
  /** Only what the user chose, so that the rest follows the defaults. */
  settings: Partial<MachineSettings>
}

export interface SavedMachines {
  machines: SavedMachine[]
  defaultId?: string | undefined
  /** Machines whose saved secrets dsh has yet to delete. `farhand` cannot reach those. */
  removedIds?: string[] | undefined
}

export function machinesFile(home: string): StateFile<SavedMachines> {
  return new StateFile(join(home, 'machines.json'), {
    version: 1,
    empty: (): SavedMachines => ({ machines: [] }),
    parse(fields): SavedMachines {
      const { machines, removedIds = [] } = fields
      if (!Array.isArray(machines)) throw new Error('"machines" is not a list')
      if (!Array.isArray(removedIds) || !removedIds.every(isMachineId)) {
        throw new Error('"removedIds" is not a list of ids')
      }
      return { ...fields, machines: machines.map(parseRow) }
    },
  })
}

export function toMachine({ id, name, source, settings }: SavedMachine): Machine {
  return { id, name, source, ...parseMachineSettings(settings) }
}

function parseRow(row: unknown, index: number): SavedMachine {
  try {
    if (!isRecord(row) || !isMachineId(row['id'])) throw new Error('it has no valid "id"')
    if (row['source'] !== 'saved' && row['source'] !== 'fleet') throw new Error('bad "source"')
    parseMachineName(row['name'])
    parseMachineSettings(row['settings'])
    return row as unknown as SavedMachine
  } catch (cause) {
    throw new Error(`machine ${index + 1}: ${(cause as Error).message}`, { cause })
  }
}
