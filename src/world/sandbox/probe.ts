import { posix } from 'node:path'
import type { Facts } from '../../link/facts.ts'
import { isWithin } from '../policy.ts'
import type { Processes } from '../processes.ts'
import { RUNNERS, type Confinement, type Runner, type RunnerName } from './runners.ts'

/** Succeeds only if it runs, and cannot write in a folder that the account itself can. */
const ESCAPE_ATTEMPT = 'if true >"$1/.farhand-probe"; then rm -f "$1/.farhand-probe"; exit 1; fi'

/** The first runner that proves on this machine that it confines. */
export async function findSandbox(
  processes: Processes,
  programs: Partial<Record<string, string>>,
  facts: Facts,
): Promise<RunnerName | undefined> {
  const confinement = { writable: facts.tempDirs, state: stateOf(facts) }
  for (const runner of RUNNERS) {
    const program = programs[runner.program]
    if (program === undefined || !canProtectState(runner, confinement)) continue
    const attempt = ['/bin/sh', '-c', ESCAPE_ATTEMPT, 'sh', facts.outputDir ?? facts.home]
    const { exitCode } = await processes.run([program, ...runner.args(confinement), ...attempt])
    if (exitCode === 0) return runner.name
  }
  return undefined
}

export function stateOf({ stateDir, outputDir }: Facts): Confinement['state'] {
  return stateDir && outputDir ? { root: stateDir, output: outputDir } : undefined
}

/** Landlock only grants, so it cannot leave one folder out of a writable one. */
export function canProtectState(runner: Runner, { writable, state }: Confinement): boolean {
  if (runner.name !== 'landlock' || state === undefined) return true
  return !writable.some((folder) => isWithin(posix, folder, state.root))
}
