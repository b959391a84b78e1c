import type { Facts } from '../../link/facts.ts'
import type { Link } from '../../link/link.ts'
import { which } from '../../link/protocol/commands.ts'
import type { Machine } from '../../machines/machine.ts'
import type { Processes } from '../processes.ts'
import { chooseSandbox, type SandboxChoice } from '../sandbox/probe.ts'
import { accountVariables, searchPath } from './environment.ts'
import { captureProfile, type Profile } from './profile.ts'

/** What the account on a machine can do, found out once and again when its start-up files change. */
export interface Account extends SandboxChoice {
  profile: Profile
  /** Of its terminal, in octal. Where there is none, the connection's applies. */
  umask: string | undefined
  /** Absolute paths, by name. */
  programs: Partial<Record<string, string>>
  /** A sentence for each way in which the start-up files got in the way. */
  loginFaults: string[]
  /** Those, and a sentence for each other thing that works less well than it could. */
  degraded: string[]
}

const POSIX_PROGRAMS = ['bash', 'rg', 'git']
const WINDOWS_PROGRAMS = ['pwsh', 'powershell', 'rg', 'git']

/** `processes` must not itself wait for the account. */
export async function probeAccount(
  link: Link,
  processes: Processes,
  machine: Machine,
  facts: Facts,
): Promise<Account> {
  const onWindows = facts.system.name === 'windows'
  const trusted: SandboxChoice = { sandbox: 'account', sandboxFaults: [] }
  const [{ profile, faults: loginFaults }, choice] = await Promise.all([
    captureProfile(processes, facts, machine.loginEnvironment),
    machine.confinement === 'account' ? trusted : chooseSandbox(processes, facts),
  ])

  const variables = accountVariables(profile, machine, facts, {})
  const names = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS
  const found = await link.call(which(names, searchPath(variables, facts)))
  const programs = Object.fromEntries(names.map((name, index) => [name, found[index]]))

  const degraded = [...loginFaults]
  if (!onWindows && !programs.bash) degraded.push('There is no bash, so commands run in sh.')
  if (!programs.rg) degraded.push('There is no ripgrep, so searches use slower stock tools.')
  if (!choice.sandbox) degraded.push('Nothing can confine commands, so each needs full access.')
  if (!facts.stateDir) {
    degraded.push('No folder is writable, so commands end if the link drops, and spill nothing.')
  }
  return { profile, umask: profile.umask, programs, ...choice, loginFaults, degraded }
}
