// PowerShell 7 as the login shell: the stand-in for Windows. Its paths are still POSIX ones.
import { join } from 'node:path'
import { CHECKOUT } from './basics.ts'
import type { MachineOptions } from './machine-options.ts'

export const PWSH = join(CHECKOUT, '.cache/powershell/powershell/pwsh')

export const POWERSHELL = {
  shell: PWSH,
  hide: ['rg'],
  // Only on Unix has PowerShell an exec, with which sh would take over.
  files: { '~/.config/powershell/profile.ps1': 'Remove-Item function:exec' },
} satisfies MachineOptions

/** What PowerShell itself keeps in an account, or leaves when it is killed. */
export const POWERSHELL_LITTER =
  /^\/home\/dev\/\.(cache|local|config)|^\/tmp\/(CoreFxPipe_PSHost|clr-debug-pipe|dotnet-diagnostic|\.dotnet)/
