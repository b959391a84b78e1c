import { Anchors } from '../../dsh/anchors.ts'
import { unreachedCommands } from '../../dsh/hub-owner.ts'
import { Machines } from '../../machines/registry.ts'
import { Worlds } from '../../world/worlds.ts'
import { defineCommand } from '../command.ts'

export const remove = defineCommand({
  usage: '<name> [--force]',
  help: `
Forgets a machine and retires its workspaces. Their sessions can still be read, but not continued.
Nothing on the machine is touched. To change its address instead, use \`farhand set\`.

  --force   Even if dsh web has commands there that it cannot reach to end them`,
  options: { force: { type: 'boolean' } },
  operands: [1, 1],
  async run({ values, operands: [typed = ''], report }) {
    const machines = new Machines()
    const { id, name, source } = machines.get(typed)
    if (source === 'fleet') {
      throw new Error(
        `${name} joined through Fleet: end its access with \`farhand revoke ${name}\`.`,
      )
    }
    const unreached = values.force
      ? 0
      : await unreachedCommands({ machines, worlds: new Worlds() }, id)
    if (unreached > 0) {
      throw new Error(
        `${name} is not connected, so dsh's commands there (${unreached}) could run on until their lease ends. Reconnect first, or add --force.`,
      )
    }
    await machines.remove(id)
    const retired = new Anchors().retire(id).map(({ path }) => path)
    const lines = [`Removed ${name}.`, ...retired.map((path) => `Retired ${name}:${path}`)]
    report({ id, name, retired }, lines.join('\n'))
  },
})
