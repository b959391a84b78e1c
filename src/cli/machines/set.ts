import { parseMachineSettings, SETTING_NAMES, type Machine } from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { checkTarget } from '../../machines/typed.ts'
import { defineCommand } from '../command.ts'
import { table } from '../output.ts'
import { parseAssignments } from './assignments.ts'

const LOGIN_SETTINGS = ['login', 'sshArgs', 'hostKeyPolicy']

export const set = defineCommand({
  usage: '<name> [<key=value>...] [--default]',
  help: `
Changes a machine's settings, and shows them all. An empty value brings back the default.

  login=<alias or user@host>
  sshArgs="<ssh options>"
  enter="<command>"             Leads on from the login, as in "docker exec -i app"
  tags=<tag>,<tag>              @<tag> then names every machine that has it
  hostKeyPolicy=ask|accept-new|strict
  multiplex=true|false
  platform=auto|posix|windows
  confinement=auto|account      account: this account is the sandbox
  writable=<folder>,<folder>    Commands may write there too, as in ~/.cache,/data
  passEnv=<NAME>,<NAME>         Give commands these variables, though they look secret
  loginEnvironment=true|false   Give commands the environment of your terminal there
  env.<NAME>=<value>            Set for every command, exactly as written
  connectTimeoutSeconds=<n>, deadLinkSeconds=<n>, leaseSeconds=<n>

  --default                     Make it the default machine`,
  options: { default: { type: 'boolean' } },
  operands: [1, Infinity],
  async run({ values, operands: [name = '', ...assignments], report }) {
    const machines = new Machines()
    let machine = machines.get(name)
    const changes = parseAssignments(assignments, machine.env)
    if (LOGIN_SETTINGS.some((key) => key in changes)) await checkNewLogin(machine, changes)
    if (assignments.length > 0) machine = await machines.update(machine.id, changes)
    if (values.default) await machines.setDefault(machine.id)
    report(machine, table(SETTING_NAMES.map((key) => [key, shown(machine[key])])))
  },
})

async function checkNewLogin(machine: Machine, changes: Record<string, unknown>): Promise<void> {
  const { id: _id, name, source, ...settings } = machine
  if (source === 'fleet') {
    throw new Error(`Fleet knows the way to ${name}: leave ${LOGIN_SETTINGS.join(', ')} to it.`)
  }
  await checkTarget({ name, ...parseMachineSettings({ ...settings, ...changes }) })
}

function shown(value: Machine[keyof Machine]): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
