// A test machine whose login shell is Wine's cmd, with the Windows build of PowerShell 7.
import { chmodSync, copyFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, mustRun } from '../../test/support/basics.ts'
import { startMachine, type TestMachine } from '../../test/support/machine.ts'

const WINE = '/usr/lib/wine'
const PREFIX = join(CHECKOUT, '.cache/powershell-windows')
const POWERSHELL = join(PREFIX, 'powershell')
const ENVIRONMENT = `export LC_ALL=C.UTF-8 WINEPREFIX=/srv/wine WINEDEBUG=-all WINEPATH='Z:\\opt\\pwsh'`

/** Where the machine's own tools see `C:\`. */
export const DRIVE_C = '/srv/wine/drive_c'

export async function startWineMachine(): Promise<TestMachine> {
  if (!existsSync(join(POWERSHELL, 'powershell.exe'))) await installPowerShell()
  const machine = await startMachine({
    roundTripMs: 0,
    shell: '/usr/bin/windows-shell',
    share: { '/opt/pwsh': POWERSHELL },
    programs: { 'windows-shell': `#!/bin/sh\n${ENVIRONMENT}\nexec ${WINE}/wine64 cmd /c "$2"\n` },
    setup: 'install -d -o dev /srv/wine',
  })
  await machine.sh(`${ENVIRONMENT}; exec </dev/null >/dev/null 2>&1
    ${WINE}/wineserver -p
    WINEDLLOVERRIDES='mscoree=;mshtml=' ${WINE}/wine64 wineboot -i
    ${WINE}/wine64 winecfg /v win10
    mkdir ${DRIVE_C}/App`)
  return machine
}

async function installPowerShell(): Promise<void> {
  const from = ['--platform', 'win-64', '-c', 'conda-forge', '--no-deps']
  await mustRun(['micromamba', 'create', '-y', '-p', PREFIX, ...from, 'powershell'])
  const host = join(POWERSHELL, 'pwsh.dll')
  // It is a hard link into micromamba's cache.
  rmSync(host)
  await mustRun(['mcs', `-out:${host}`, join(import.meta.dirname, 'host.cs')])
  chmodSync(host, 0o755)
  copyFileSync(join(POWERSHELL, 'pwsh.exe'), join(POWERSHELL, 'powershell.exe'))
}
