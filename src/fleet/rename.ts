import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import { audit } from './audit.ts'
import { writeSshConfig } from './ssh-config.ts'

/** Renames any machine. An enrolled one's name is also in the audit log and in Fleet's ssh_config. */
export async function renameMachine(
  machines: Machines,
  nameOrId: string,
  newName: string,
): Promise<Machine> {
  const before = machines.get(nameOrId)
  const machine = await machines.rename(before.id, newName)
  if (machine.source === 'fleet' && machine.name !== before.name) {
    audit(machines.home, 'renamed', `${before.name} → ${machine.name}`)
    await writeSshConfig(machines)
  }
  return machine
}
