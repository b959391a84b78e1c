import type { Facts } from '../../link/facts.ts'
import type { Account } from './account.ts'

/** dsh names a shell as the hub has it. On the machine it may be elsewhere, or missing. */
export function withAvailableShell(
  argv: readonly string[],
  { programs }: Pick<Account, 'programs'>,
  { system }: Pick<Facts, 'system'>,
): readonly string[] {
  const [program = '', ...args] = argv
  if (system.name === 'windows') {
    const isPowerShell = /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(program)
    return isPowerShell ? [programs.pwsh ?? programs.powershell ?? program, ...args] : argv
  }
  if (program !== 'bash' && program !== '/bin/bash') return argv
  if (programs.bash === undefined)
    return ['/bin/sh', ...args.filter((arg) => !/^--no(profile|rc)$/.test(arg))]
  // By name, bash calls itself "bash" in its messages, as it does on the hub.
  return program === 'bash' ? argv : [programs.bash, ...args]
}

/** Has a bash read the profile's functions first, whether it runs one command or a terminal. */
export function withFunctions(
  argv: readonly string[],
  functions: string | undefined,
): { argv: readonly string[]; variables?: Record<string, string> } {
  if (functions === undefined || !/(^|\/)bash$/.test(argv[0] ?? '')) return { argv }
  if (argv.includes('-c')) return { argv, variables: { BASH_ENV: functions } }
  return { argv: argv.flatMap((word) => (word === '--norc' ? ['--rcfile', functions] : [word])) }
}
