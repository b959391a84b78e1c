import type { Facts } from '../../link/facts.ts'
import type { Link } from '../../link/link.ts'
import type { Machine } from '../../machines/machine.ts'
import type { Processes } from '../processes.ts'
import { chooseSandbox, type SandboxChoice } from '../sandbox/probe.ts'
import { inheritedEnvironment, layered, searchPath } from './environment.ts'
import { captureLoginEnvironment } from './login-environment.ts'

/** What the account on a machine can do, found out once. */
export interface Account extends SandboxChoice {
  /** What its start-up files add to a connection's environment. */
  loginChanges: Record<string, string>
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
  const onWindows = facts.platform === 'windows'
  // Windows keeps an account's variables in the registry, and sshd has read them from there.
  const {
    changes: loginChanges,
    umask,
    faults: loginFaults,
  } = machine.loginEnvironment && facts.tools !== 'powershell'
    ? await captureLoginEnvironment(processes, facts)
    : { changes: {}, umask: undefined, faults: [] }

  const variables = layered(facts, inheritedEnvironment(facts, loginChanges), machine.env)
  const names = onWindows ? WINDOWS_PROGRAMS : POSIX_PROGRAMS
  const reply = await link.query('which', [names, searchPath(variables, facts)])
  const programs = Object.fromEntries(names.map((name) => [name, reply.text() || undefined]))
  const choice: SandboxChoice =
    machine.confinement === 'account'
      ? { sandbox: 'account', sandboxFaults: [] }
      : await chooseSandbox(processes, facts)

  const degraded = [...loginFaults]
  if (!onWindows && !programs.bash) degraded.push('There is no bash, so commands run in sh.')
  if (!programs.rg) degraded.push('There is no ripgrep, so searches use slower stock tools.')
  if (!choice.sandbox) degraded.push('Nothing can confine commands, so each needs full access.')
  if (!facts.stateDir) {
    degraded.push('No folder is writable, so commands end if the link drops, and spill nothing.')
  }
  return { loginChanges, umask, programs, ...choice, loginFaults, degraded }
}
