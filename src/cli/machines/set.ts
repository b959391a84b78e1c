import { SETTING_NAMES, type Machine } from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { defineCommand } from '../command.ts'
import { table } from '../output.ts'
import { parseAssignments } from './assignments.ts'

export const set = defineCommand({
  usage: '<name> [<key=value>...] [--default]',
  help: `
Changes a machine's settings, and shows them all. An empty value brings back the default.

  login=<alias or user@host>
  sshArgs="<ssh options>"
  hostKeyPolicy=ask|accept-new|strict
  multiplex=true|false
  platform=auto|posix|windows
  confinement=auto|account      account: this account is the sandbox
  loginEnvironment=true|false   Give commands the environment of your terminal there
  env.<NAME>=<value>            Set for every command
  connectTimeoutSeconds=<n>, deadLinkSeconds=<n>, leaseSeconds=<n>

  --default                     Make it the default machine`,
  options: { default: { type: 'boolean' } },
  operands: [1, Infinity],
  async run({ values, operands: [name = '', ...assignments], report }) {
    const machines = new Machines()
    let machine = machines.get(name)
    if (assignments.length > 0) {
      machine = await machines.update(machine.id, parseAssignments(assignments, machine.env))
    }
    if (values.default) await machines.setDefault(machine.id)
    report(machine, table(SETTING_NAMES.map((key) => [key, shown(machine[key])])))
  },
})

function shown(value: Machine[keyof Machine]): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
