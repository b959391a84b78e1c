import { NoSandboxError } from '../errors.ts'
import { whyNoSandbox } from './consent.ts'
import { layoutOf, socketVariables, type LayoutInput } from './layout.ts'
import { stateFault, type SandboxChoice } from './probe.ts'
import { confiningPrefix, RUNNERS } from './runners.ts'

/** How dsh tells a denied write, and a runner that failed, from a command's own failure. */
export interface SandboxHints {
  enforcement: 'full' | 'partial'
  denialSignatures: string[]
  runnerFailureRules: { fatalSignatures: string[] }[]
}

/** What holds a command within a fence. */
export interface Confinement {
  /** Goes before the command's own words. */
  prefix: string[]
  variables: Record<string, string | undefined>
}

export function confinementFor(
  choice: SandboxChoice,
  input: Omit<LayoutInput, 'uid'>,
  machineName: string,
): Confinement {
  const { survey, sandbox } = choice
  const runner = RUNNERS.find(({ name }) => name === sandbox)
  if (!runner || !survey) {
    throw new NoSandboxError(machineName, input.fence.mode, whyNoSandbox(choice))
  }
  const layout = layoutOf({ ...input, uid: survey.uid })
  const fault = stateFault(runner, layout)
  if (fault) throw new NoSandboxError(machineName, input.fence.mode, fault.message)
  return {
    prefix: confiningPrefix(runner, layout, survey),
    variables: { ...socketVariables(layout), ...(runner.program === 'perl' && QUIET_PERL) },
  }
}

/** Perl would complain of a locale that is not installed. The runner removes this again. */
const QUIET_PERL = { PERL_BADLANG: '0' }

/** Until the account has been probed, any runner may turn out to be the one. */
export function sandboxHints(choice: SandboxChoice | undefined): SandboxHints {
  const runners = RUNNERS.filter(({ name }) => choice === undefined || name === choice.sandbox)
  return {
    enforcement: runners[0]?.enforcement ?? 'partial',
    denialSignatures: [...new Set(runners.flatMap((runner) => runner.denials))],
    runnerFailureRules: runners.map((runner) => ({ fatalSignatures: [runner.failure] })),
  }
}
