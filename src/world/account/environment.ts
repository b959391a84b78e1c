import type { Facts } from '../../link/facts.ts'
import type { Machine } from '../../machines/machine.ts'
import { shellQuote } from '../../shell-quote.ts'
import type { Command } from '../processes/spec.ts'
import { utf8Locale } from './locale.ts'
import type { Profile } from './profile.ts'
import { withheldNames } from './withheld.ts'

/** Changes to the environment that a command would get from the lane. `undefined` removes a name. */
export type Variables = NonNullable<Command['env']>

/** A lane exports these for its own tools. */
const LANES_OWN = ['LC_ALL', 'TZ', 'PATH', 'OLDPWD']
/** These make a program load code, perhaps from the workspace, before it has confined itself. */
const LOADS_CODE = /^((LD_|DYLD_|PERL5|PERLLIB|PERLIO)\w*|GCONV_PATH)$/
const SHELL_NAME = /^[A-Za-z_]\w*$/

/** What sshd and the login shell gave the connection. */
export function connectionVariables({ environment, system }: Facts): Variables {
  // PowerShell's keeper outlives connections. It has the values of secrets, which we were not told.
  if (!system.hasSh) {
    return Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ''))
  }
  return {
    ...Object.fromEntries(LANES_OWN.map((name) => [name, environment[name] || undefined])),
    // A top-level bash under sshd reads .bashrc even with -c: slow, noisy, and unlike on the hub.
    SHLVL: '2',
  }
}

/** What a command gets on top of the saved profile. Nothing comes from the hub's own environment. */
export function accountVariables(
  profile: Profile,
  machine: Machine,
  facts: Facts,
  { withholdsNothing }: Pick<Command, 'withholdsNothing'>,
): Variables {
  const withheld = withholdsNothing ? [] : withheldNames(allNames(profile, facts), machine, facts)
  return layered(
    facts,
    connectionVariables(facts),
    Object.fromEntries([...profile.removed, ...withheld].map((name) => [name, undefined])),
    profile.values,
    facts.system.hasSh ? utf8Locale(profile) : {},
    machine.env,
  )
}

/** A later connection may bring variables that the profile has not seen. */
export function allNames({ names, removed }: Profile, { environment }: Facts): string[] {
  return [...names, ...Object.keys(environment).filter((name) => !removed.includes(name))]
}

/** sh that loads the profile. Unless `isFresh`, it fails if the start-up files have changed since. */
export function loadProfile({ saved }: Profile, isFresh: boolean): string {
  if (saved === undefined) return 'true'
  const [file, check] = [saved, `${saved}.check`].map(shellQuote)
  return isFresh
    ? `{ [ ! -s ${file} ] || . ${file}; }`
    : `[ -s ${check} ] && . ${check} && . ${file}`
}

export interface HeldBack {
  /** sh that moves them aside, once the profile has been loaded. */
  prelude: string
  variables: Variables
  /** Goes between the sandbox and the command, and puts them back. */
  prefix: string[]
}

/** Keeps the variables that load code from a sandbox's own programs, and not from the command. */
export function holdBack(inherited: readonly string[], variables: Variables): HeldBack {
  const names = [...new Set([...inherited, ...Object.keys(variables)])].filter(
    (name) => LOADS_CODE.test(name) && (variables[name] !== undefined || !(name in variables)),
  )
  const aside = (name: string): string => `FARHAND_HELD_${name}`
  const moved = names.flatMap((name) => [
    [name, undefined],
    ...(name in variables ? [[aside(name), variables[name]]] : []),
  ])
  const restore = names.map((name) => `export ${name}="$${aside(name)}"; unset ${aside(name)}; `)
  return {
    prelude: names.map((name) => ` && export ${aside(name)}="\${${name}-}"`).join(''),
    variables: { ...variables, ...(Object.fromEntries(moved) as Variables) },
    prefix: names.length === 0 ? [] : ['/bin/sh', '-c', `${restore.join('')}exec "$@"`, 'sh'],
  }
}

/** As the far side takes them: `NAME=value` sets a variable, and `NAME` removes it. */
export function asEntries(variables: Variables, { system }: Pick<Facts, 'system'>): string[] {
  return Object.entries(variables)
    .filter(([name]) => !system.hasSh || SHELL_NAME.test(name))
    .map(([name, value]) => (value === undefined ? name : `${name}=${value}`))
}

/** sh cannot pass on other names, so this goes just before the command's own words. */
export function oddNamesPrefix(variables: Variables, { system }: Pick<Facts, 'system'>): string[] {
  const entries = Object.entries(variables)
    .filter(([name, value]) => system.hasSh && !SHELL_NAME.test(name) && value !== undefined)
    .map(([name, value]) => `${name}=${value}`)
  return entries.length === 0 ? [] : ['/usr/bin/env', '--', ...entries]
}

/** Later layers win. On Windows, `Path` and `PATH` are one variable. */
export function layered({ system }: Pick<Facts, 'system'>, ...layers: Command['env'][]): Variables {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}))
  return Object.fromEntries(
    new Map(entries.map((entry) => [system.variableKey(entry[0]), entry])).values(),
  )
}

/** Where to look for an account's tools: its PATH, and then where the system puts them. */
export function searchPath(variables: Variables, { system }: Pick<Facts, 'system'>): string {
  if (system.paths.sep === '/') return `${variables.PATH ?? ''}:/usr/bin:/bin`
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
