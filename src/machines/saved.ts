import { join } from 'node:path'
import { isMachineId } from './identity.ts'
import {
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
  /** Its login has been changed, so a password saved with no place may be another server's. */
  moved?: boolean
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
    shape: {
      machines: [
        {
          id: isMachineId,
          name: parseMachineName,
          source: /^(saved|fleet)$/,
          settings: parseMachineSettings,
          'moved?': 'boolean',
        },
      ],
      'defaultId?': 'string',
      'removedIds?': [isMachineId],
    },
  })
}

export function toMachine({ id, name, source, settings }: SavedMachine): Machine {
  return { id, name, source, ...parseMachineSettings(settings) }
}
