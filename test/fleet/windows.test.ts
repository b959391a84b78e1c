// join.ps1 under PowerShell 7 on Linux, with real OpenSSH. Scheduled tasks and WMI are stubs here.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { recordsFile } from '../../src/fleet/records.ts'
import { mustRun, quote, waitFor } from '../support/basics.ts'
import { Lab, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'
import { fileNeeds } from '../support/needs.ts'

fileNeeds('pwsh')
isolateThisScript()
const lab = await Lab.create()
const { stdout: installed } = await mustRun(['pwsh', '-NoProfile', '-Command', '$PSHOME'])
const share = { [installed.trim()]: '/opt/powershell' }
const [, pc] = await Promise.all([lab.relay(), lab.machine('pc', share)])
await lab.serve()
after(() => lab.stopServing())

const MODULE = '/usr/local/share/powershell/Modules/ScheduledTasks'
const TASKS = `
function New-ScheduledTaskTrigger { "$args" }
function New-ScheduledTaskPrincipal { "$args" }
function New-ScheduledTaskSettingsSet { "$args" }
function New-ScheduledTaskAction($Execute, $Argument) { "$Execute $Argument" }
function Register-ScheduledTask($Action, $Trigger, $Settings) {
  if ($Trigger -like '*AtStartup*' -and -not (Test-Path /tmp/administrator)) { throw 'Access is denied.' }
  Set-Content /tmp/task ($Action -replace '-WindowStyle Hidden'), $Trigger, $Settings
}
function Start-ScheduledTask { sh -c 'setsid -f sh -c "$(head -n 1 /tmp/task)" </dev/null >/tmp/log 2>&1' }
function Get-ScheduledTask { Test-Path /tmp/task }
function Unregister-ScheduledTask { Remove-Item /tmp/task }
function Invoke-CimMethod($Arguments) {
  Set-Content /tmp/created ($Arguments.CommandLine -replace '-WindowStyle Hidden')
  sh -c 'setsid -f sh /tmp/created </dev/null >/tmp/created.log 2>&1'
  @{ ReturnValue = 0 }
}`
await pc.root(`mkdir -p ${MODULE} && cat >${MODULE}/ScheduledTasks.psm1`, TASKS)
await pc.root('ln -s /usr/bin/curl /usr/local/bin/curl.exe')

const DIR = '~/.local/share/farhand-fleet'
const ENVIRONMENT = 'DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 POWERSHELL_TELEMETRY_OPTOUT=1'
/** As Windows' sshd sets them. */
const SSH_SESSION = 'USERDOMAIN=WORKGROUP COMPUTERNAME=PC'
const pwsh = (args: string) =>
  `${ENVIRONMENT} ${SSH_SESSION} PATH=$PATH:/usr/sbin /opt/powershell/pwsh -NoProfile ${args}`
const typed = (line: string) => pwsh(`-Command ${quote(line)}`)

test('a script that does not match its hash is not run', async () => {
  const { lines } = await lab.call('invite')
  const { code, stderr } = await pc.exec(typed(lines.windows.replace(/'[0-9a-f]{64}'/, "'00'")))
  assert.deepEqual([code, /wrong SHA-256/.test(stderr)], [1, true])
  assert.deepEqual((await lab.call('overview')).requests, [])
})

test('the line joins, with the code that the hub expects and a task that has no time limit', async () => {
  const { code, joining } = await lab.request(pc, typed((await lab.call('invite')).lines.windows))
  await lab.call('approve', { code })
  assert.match(succeeded(await joining), /when you sign in .* NOT at boot[^]*Joined as fleet-pc/)
  assert.match(await pc.sh('cat /tmp/task'), /-AtLogOn[^]*-ExecutionTimeLimit 00:00:00/)
  assert.equal(succeeded(await lab.ssh('fleet-pc', 'whoami')), 'dev\n')
})

test('joining again keeps the identity, and as administrator starts at boot', async () => {
  await pc.sh('touch /tmp/administrator')
  const printed = await pc.sh(typed((await lab.call('invite')).lines.windows))
  assert.match(printed, /keeps its identity[^]*It starts at boot[^]*Joined as fleet-pc/)
  assert.equal((await lab.call('overview')).machines.length, 1)
})

test('the hub updates it, and its sessions name the lease', async () => {
  await pc.stub('powershell', `${ENVIRONMENT} PATH=$PATH:/usr/sbin exec /opt/powershell/pwsh "$@"`)
  await recordsFile(lab.home).update(({ members }) => {
    Object.assign(members[0]!, { os: 'Microsoft Windows NT 10.0', edition: 1 })
  })
  await lab.call('update', { name: 'pc' })
  assert.equal((await lab.status('fleet-pc'))?.outdated, false)
  const lease = succeeded(await lab.ssh('fleet-pc', 'ls "$FARHAND_LEASE_FILE"'))
  assert.match(lease, /farhand-fleet\/\w+\/lease\n/)
})

test('once revoked, it gives up the lease of the hub’s commands', async () => {
  await lab.call('revoke', { name: 'pc' })
  await waitFor('the lease to go', async () => (await pc.exec(`ls ${DIR}/*/lease`)).code !== 0)
})

test('leave removes the task, the files and the processes', async () => {
  await pc.sh(pwsh(`-File ${DIR}/*/machine.ps1 leave`))
  await pc.sh(`[ ! -e ${DIR} ] && [ ! -e /tmp/task ]`)
  await waitFor('no process', () => pc.processes().length === 0)
})
