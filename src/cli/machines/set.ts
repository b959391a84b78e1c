import {
  parseMachineSettings,
  SETTING_NAMES,
  settingsOf,
  type Machine,
} from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { isPattern, selectMachines, splitSelectors } from '../../machines/select.ts'
import { checkTarget, withPlace } from '../../machines/typed.ts'
import { joinWords } from '../../ssh/words.ts'
import { defineCommand, UsageError } from '../command.ts'
import { table } from '../output.ts'
import { parseAssignments } from './assignments.ts'

type Changes = Record<string, unknown>

const LOGIN_SETTINGS = ['login', 'sshArgs', 'hostKeyPolicy']

export const set = defineCommand({
  usage: '<machines> [<key=value>...] [--default]',
  help: `
Changes a machine's settings, and shows them all. An empty value brings back the default.
Several can be changed at once, as in web1,web2 or @web.

  login=<alias or user@host>
  sshArgs="<ssh options>"
  enter="<command>"             Leads on from the login, as in "docker exec -i app", or none
  tags=<tag>,<tag>              @<tag> then names every machine that has it
  hostKeyPolicy=ask|accept-new|strict
  multiplex=true|false
  platform=auto|posix|windows
  confinement=auto|account      account: this account is the sandbox (required: it is not)
  writable=<folder>,<folder>    Commands may write there too, as in ~/.cache,/data
  passEnv=<NAME>,<NAME>         Give commands these variables, though they look secret
  loginEnvironment=true|false   Give commands the environment of your terminal there
  env.<NAME>=<value>            Set for every command, exactly as written
  connectTimeoutSeconds=<n>, deadLinkSeconds=<n>, leaseSeconds=<n>

  --default                     Make it the default machine`,
  options: { default: { type: 'boolean' } },
  operands: [1, Infinity],
  async run({ values, operands: [selector = '', ...assignments], report }) {
    const machines = new Machines()
    const selectors = splitSelectors(selector)
    const chosen = selectMachines(machines, selectors)
    const isOne = selectors.length === 1 && !isPattern(selector)
    if (values.default && !isOne) throw new UsageError('Only one machine can be the default.')

    // All are checked before any is changed.
    const plans = await Promise.all(chosen.map((machine) => changesOf(machine, assignments)))
    for (const [at, changes] of assignments.length > 0 ? plans.entries() : []) {
      chosen[at] = await machines.update(chosen[at]!.id, changes)
    }
    if (values.default) await machines.setDefault(chosen[0]!.id)

    if (isOne)
      return report(chosen[0], table(SETTING_NAMES.map((key) => [key, shown(chosen[0]!, key)])))
    const keys = SETTING_NAMES.filter((key) => assignments.length === 0 || key in plans[0]!)
    const rows = chosen.flatMap((one) => keys.map((key) => [one.name, key, shown(one, key)]))
    report(chosen, table(rows))
  },
})

/** What the assignments mean for one machine, with the place that a new alias leads to. */
async function changesOf(machine: Machine, assignments: string[]): Promise<Changes> {
  const { name, source, env } = machine
  const changes = parseAssignments(assignments, env)
  const settings = parseMachineSettings({ ...settingsOf(machine), ...changes })
  if (!LOGIN_SETTINGS.some((key) => key in changes)) return changes
  if (source === 'fleet') {
    throw new Error(`Fleet knows the way to ${name}: leave ${LOGIN_SETTINGS.join(', ')} to it.`)
  }
  await checkTarget({ name, ...settings })
  if (!('login' in changes) || 'enter' in changes) return changes
  return { ...changes, enter: (await withPlace({ ...settings, enter: null })).enter }
}

/** As it would be typed. */
function shown(machine: Machine, key: (typeof SETTING_NAMES)[number]): string {
  const value = machine[key]
  if (key === 'sshArgs' || key === 'enter') return joinWords(machine[key])
  if (Array.isArray(value)) return value.join(',')
  return typeof value === 'string' ? value : JSON.stringify(value)
}
