import type { Fault } from '../../coded-error.ts'
import type { Facts } from '../../link/facts.ts'
import { lastLine } from '../../printable.ts'
import type { Processes } from '../processes.ts'
import { layoutOf, type Layout } from './layout.ts'
import {
  confiningPrefix,
  folderExposingState,
  runnersFor,
  SYSTEM_CALLS,
  type Runner,
  type RunnerName,
} from './runners.ts'
import { survey as takeSurvey, type Survey } from './survey.ts'

export interface SandboxFault extends Fault {
  code: 'sandbox-missing' | 'sandbox-failed' | 'sandbox-leaks' | 'sandbox-state-exposed'
}

export interface SandboxChoice {
  /** What confines commands. `account` is a person's word that nothing has to. */
  sandbox: RunnerName | 'account' | undefined
  /** If nothing does: what stood in the way of each runner. */
  sandboxFaults: SandboxFault[]
  survey?: Survey
}

const LEAKED = 77
/** Succeeds only if it runs, and cannot write in a folder that the account itself can. */
const ESCAPE_ATTEMPT = `true >"$1/.farhand-probe" || exit 0; rm -f "$1/.farhand-probe"; exit ${LEAKED}`

/** Takes the first runner that proves on this machine that it confines. */
export async function chooseSandbox(processes: Processes, facts: Facts): Promise<SandboxChoice> {
  const sandboxFaults: SandboxFault[] = []
  if (facts.system.name !== 'posix') return { sandbox: undefined, sandboxFaults }
  const survey = await takeSurvey(processes, facts)
  const fence = { mode: 'read-only', folders: [], ground: facts } as const
  const layout = {
    ...layoutOf({ fence, root: '/', repository: undefined, facts, uid: survey.uid, variables: {} }),
    writable: facts.tempDirs,
  }
  for (const runner of runnersFor(facts.os, survey)) {
    const fault = await tryRunner(processes, runner, layout, survey, facts.outputDir ?? facts.home)
    if (fault === undefined) return { sandbox: runner.name, sandboxFaults: [], survey }
    sandboxFaults.push(fault)
  }
  return { sandbox: undefined, sandboxFaults }
}

export function stateFault(runner: Runner, layout: Layout): SandboxFault | undefined {
  const path = folderExposingState(runner, layout)
  if (path === undefined) return undefined
  const message = `${runner.name} cannot protect ${layout.state?.root} while ${path} is writable.`
  return { code: 'sandbox-state-exposed', values: { runner: runner.name, path }, message }
}

async function tryRunner(
  processes: Processes,
  runner: Runner,
  layout: Layout,
  survey: Survey,
  forbidden: string,
): Promise<SandboxFault | undefined> {
  const { name, program } = runner
  const failed = (detail: string): SandboxFault => ({
    code: 'sandbox-failed',
    values: { runner: name, detail },
    message: `${name} failed (${detail}).`,
  })
  if (!survey.programs[program]) {
    const message = `${program} is not installed.`
    return { code: 'sandbox-missing', values: { runner: name, program }, message }
  }
  if (program === 'perl' && !SYSTEM_CALLS[survey.arch]) return failed(`no ${survey.arch} support`)
  const exposed = stateFault(runner, layout)
  if (exposed) return exposed

  const attempt = ['/bin/sh', '-c', ESCAPE_ATTEMPT, 'sh', forbidden]
  const argv = [...confiningPrefix(runner, layout, survey), ...attempt]
  const { exitCode, stderr } = await processes.run(argv, { maxBytes: 4096 })
  if (exitCode === 0) return undefined
  if (exitCode !== LEAKED) {
    return failed(lastLine(stderr.toString()).replace(runner.failure, '') || `status ${exitCode}`)
  }
  const message = `${name} runs, but let a test command write outside its sandbox.`
  return { code: 'sandbox-leaks', values: { runner: name }, message }
}
