import type { Facts } from '../../link/facts.ts'
import type { Account } from './account.ts'

/** dsh names a shell as the hub has it. On the machine it may be elsewhere, or missing. */
export function withAvailableShell(
  argv: readonly string[],
  { programs }: Pick<Account, 'programs'>,
  { platform }: Pick<Facts, 'platform'>,
): readonly string[] {
  const [program = '', ...args] = argv
  if (platform === 'windows') {
    const isPowerShell = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(program)
    return isPowerShell ? [programs.pwsh ?? programs.powershell ?? program, ...args] : argv
  }
  if (program !== 'bash' && program !== '/bin/bash') return argv
  if (programs.bash === undefined)
    return ['/bin/sh', ...args.filter((arg) => !/^--no(profile|rc)$/.test(arg))]
  // By name, bash calls itself "bash" in its messages, as it does on the hub.
  return program === 'bash' ? argv : [programs.bash, ...args]
}
