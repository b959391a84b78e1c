import type { Facts } from '../../link/facts.ts'
import type { Command, Prepared } from '../processes/spec.ts'

/** dsh keeps these from its own children, unless a caller passes one on purpose. */
const WITHHELD = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i
/** Each shell keeps these for itself. */
const SHELLS_OWN = /^(_|PWD|SHELLOPTS|BASHOPTS)$/
/** A lane exports these for its own tools. */
const LANES_OWN = ['LC_ALL', 'TZ', 'PATH', 'OLDPWD']
const SHELL_NAME = /^[A-Za-z_]\w*$/

/** What a command inherits. Nothing of it comes from the hub's own environment. */
export function inheritedEnvironment(
  facts: Facts,
  loginChanges: Record<string, string>,
): Record<string, string> {
  const entries = Object.entries({ ...facts.environment, ...loginChanges })
  return Object.fromEntries(entries.filter(([name]) => !WITHHELD.test(name) && name !== 'OLDPWD'))
}

/** Spells out every variable, as the shell that launches the command has its own ideas. */
export function withEnvironment(
  { argv, cwd }: Pick<Command, 'argv' | 'cwd'>,
  variables: Readonly<Record<string, string | undefined>>,
  facts: Facts,
): Prepared {
  // A top-level bash under sshd reads .bashrc even with -c: slow, noisy, and unlike on the hub.
  const wanted: typeof variables = { ...variables, SHLVL: '2' }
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
