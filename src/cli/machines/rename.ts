import { renameMachine } from '../../fleet/rename.ts'
import { Machines } from '../../machines/registry.ts'
import { defineCommand } from '../command.ts'

export const rename = defineCommand({
  usage: '<name> <new name>',
  help: "Renames a machine. Its workspaces and sessions stay with it, and Fleet's keep `fleet-`.",
  operands: [2, 2],
  async run({ operands: [name = '', newName = ''], report }) {
    const machines = new Machines()
    const before = machines.get(name)
    const machine = await renameMachine(machines, before.id, newName)
    report({ id: machine.id, name: machine.name }, `${before.name} is now ${machine.name}.`)
  },
})
