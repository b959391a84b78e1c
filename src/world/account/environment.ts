import type { Facts } from '../../link/facts.ts'
import type { Command, Prepared } from '../processes/spec.ts'

/** dsh keeps these from its own children, unless a caller passes one on purpose. */
const WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i
/** Each shell keeps these for itself. */
const SHELLS_OWN = /^(_|PWD|SHELLOPTS|BASHOPTS)$/
/** A lane exports these for its own tools. */
const LANES_OWN = ['LC_ALL', 'TZ', 'PATH', 'OLDPWD']
const SHELL_NAME = /^[A-Za-z_]\w*$/

type Variables = NonNullable<Command['env']>

/** What a command inherits. Nothing of it comes from the hub's own environment. */
export function inheritedEnvironment(
  facts: Facts,
  loginChanges: Record<string, string>,
): Record<string, string> {
  const entries = Object.entries({ ...facts.environment, ...loginChanges })
  return Object.fromEntries(entries.filter(([name]) => !WITHHELD.test(name) && name !== 'OLDPWD'))
}

/** Later layers win. On Windows, `Path` and `PATH` are one variable. */
export function layered(facts: Pick<Facts, 'os'>, ...layers: Command['env'][]): Variables {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}))
  if (facts.os !== 'Windows') return Object.fromEntries(entries)
  return Object.fromEntries(
    new Map(entries.map((entry) => [entry[0].toUpperCase(), entry])).values(),
  )
}

/** Spells out every variable, as the shell that launches the command has its own ideas. */
export function withEnvironment(
  { argv, cwd }: Pick<Command, 'argv' | 'cwd'>,
  variables: Variables,
  facts: Facts,
): Prepared {
  // A top-level bash under sshd reads .bashrc even with -c: slow, noisy, and unlike on the hub.
  const wanted: Variables = { ...variables, SHLVL: '2' }
  if (facts.tools === 'powershell') {
    const set = Object.entries(wanted).filter(([, value]) => value !== undefined)
    return { argv, cwd, environment: set.map(([name, value]) => `${name}=${value}`) }
  }
  const names = new Set([...LANES_OWN, ...Object.keys(facts.environment), ...Object.keys(wanted)])
  const entries = [...names]
    .filter((name) => !SHELLS_OWN.test(name))
    .map((name) => ({ name, text: wanted[name] === undefined ? name : `${name}=${wanted[name]}` }))
  const environment = entries.filter(({ name }) => SHELL_NAME.test(name)).map(({ text }) => text)
  // sh cannot pass on other names, such as those of bash's exported functions.
  const others = entries.filter(({ name, text }) => !SHELL_NAME.test(name) && text !== name)
  const prefix =
    others.length === 0 ? [] : ['/usr/bin/env', '--', ...others.map(({ text }) => text)]
  return { argv: [...prefix, ...argv], cwd, environment }
}

/** Where to look for an account's tools: its PATH, and then where the system puts them. */
export function searchPath(variables: Variables, facts: Pick<Facts, 'os'>): string {
  if (facts.os !== 'Windows') return `${variables.PATH ?? ''}:/usr/bin:/bin`
  const value = (name: string): string =>
    Object.entries(variables).find(([key]) => key.toUpperCase() === name)?.[1] ?? ''
  return [
    // The aliases of Store apps often cannot be started from an ssh session.
    ...value('PATH')
      .split(';')
      .filter((folder) => !/\\Microsoft\\WindowsApps\\?$/i.test(folder)),
    `${value('PROGRAMFILES')}\\PowerShell\\7`,
    `${value('SYSTEMROOT')}\\System32\\WindowsPowerShell\\v1.0`,
  ].join(';')
}
