import type { Workspace } from '../workspace.ts'

const SHELL =
  'The pwsh tool runs PowerShell 7 if it is installed and otherwise Windows PowerShell 5.1, which ' +
  'has no && or ||. There is no bash and no terminal. Names of files ignore letter case. '

/** dsh's own text describes its sandbox for Windows, and says to ask only after a denial. */
const NO_SANDBOX =
  'No sandbox runs here, so without full access every command is denied. Count that as a denial ' +
  'already seen: give each pwsh call sandbox_permissions "danger-full-access" and a justification, ' +
  'which asks the user. The file and search tools need no approval, so prefer them. '

export function windowsNote({ world }: Workspace): string {
  return world.machine.confinement === 'account' ? SHELL : SHELL + NO_SANDBOX
}
