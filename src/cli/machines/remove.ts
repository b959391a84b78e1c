import { Anchors } from '../../dsh/anchors.ts'
import { Machines } from '../../machines/registry.ts'
import { defineCommand } from '../command.ts'

export const remove = defineCommand({
  usage: '<name>',
  help: `
Forgets a machine and retires its workspaces. Their sessions can still be read, but not continued.
Nothing on the machine is touched. To change its address instead, use \`farhand set\`.`,
  operands: [1, 1],
  async run({ operands: [typed = ''], report }) {
    const machines = new Machines()
    const { id, name, source } = machines.get(typed)
    if (source === 'fleet') {
      throw new Error(
        `${name} joined through Fleet: end its access with \`farhand revoke ${name}\`.`,
      )
    }
    await machines.remove(id)
    const retired = new Anchors().retire(id).map(({ path }) => path)
    const lines = [`Removed ${name}.`, ...retired.map((path) => `Retired ${name}:${path}`)]
    report({ id, name, retired }, lines.join('\n'))
  },
})
