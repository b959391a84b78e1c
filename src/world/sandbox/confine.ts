import type { Facts } from '../../link/facts.ts'
import type { Account } from '../account/account.ts'
import { NoSandboxError } from '../errors.ts'
import type { Fence } from '../policy.ts'
import { canProtectState, stateOf } from './probe.ts'
import { RUNNERS } from './runners.ts'

/** How dsh tells a denied write, and a runner that failed, from a command's own failure. */
export interface SandboxHints {
  enforcement: 'full' | 'partial'
  denialSignatures: string[]
  runnerFailureRules: { fatalSignatures: string[] }[]
}

/** What goes before a command to hold it within the fence. */
export function confiningPrefix(
  { mode, folders }: Fence,
  { sandbox, programs }: Account,
  facts: Facts,
  machineName: string,
): string[] {
  if (sandbox === 'account') return []
  const runner = RUNNERS.find(({ name }) => name === sandbox)
  const program = runner && programs[runner.program]
  const confinement = { writable: folders, state: stateOf(facts) }
  if (!runner || !program || !canProtectState(runner, confinement)) {
    const fix =
      facts.os === 'Linux'
        ? 'Install bubblewrap there and allow it user namespaces'
        : 'Use a system that has a sandbox'
    throw new NoSandboxError(machineName, mode, fix)
  }
  return [program, ...runner.args(confinement)]
}

/** Until the account has been probed, any runner may turn out to be the one. */
export function sandboxHints(account: Account | undefined): SandboxHints {
  const runners = RUNNERS.filter(({ name }) => account === undefined || name === account.sandbox)
  return {
    enforcement: runners[0]?.enforcement ?? 'partial',
    denialSignatures: [...new Set(runners.map((runner) => runner.denial))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] })),
  }
}
