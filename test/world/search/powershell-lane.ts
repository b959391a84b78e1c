// A PowerShell lane on this machine, with no ssh in between.
import { powerShellDialect } from '../../../src/link/powershell/dialect.ts'
import { localLane } from '../../link/local-lane.ts'
import { PWSH } from '../../support/powershell.ts'

const closers = []

export function powerShellLane({ env, launcher }) {
  const argv = (command) => [...launcher, PWSH, '-c', command]
  return localLane({ after: (close) => closers.push(close) }, powerShellDialect, argv, { env })
}

export const closeLanes = () => Promise.all(closers.splice(0).map((close) => close()))
