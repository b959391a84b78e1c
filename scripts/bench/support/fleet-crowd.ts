// Many machines on one relay. Each enrols by itself and runs its own supervisor, sshd and tunnel,
// but they share one host, behind one NAT.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { recordsFile, SCRIPTS_EDITION } from '../../../src/fleet/records.ts'
import { mustRun, waitFor } from '../../../test/support/basics.ts'
import { launchBrowser } from '../../../test/support/browser.ts'
import { Lab } from '../../../test/support/fleet-lab.ts'
import { isolateThisScript } from '../../../test/support/fleet-network.ts'
import { DshPage } from '../../../test/support/web-page.ts'
import { median, printTable } from './report.ts'

const SIZE = Number(process.env.FLEET_SIZE ?? 500)
const PATIENCE_MS = 180_000
const OUTAGE_MS = 5000

if (SIZE === 0) process.exit()
isolateThisScript()
const lab = await Lab.create()
const [vps, crowd] = await Promise.all([lab.relay(), lab.machine('crowd')])
const web = await lab.dsh.web()
await lab.enrol(crowd)

// The first machine's folder is the pattern for the rest.
const keys = await crowd.sh(`first=$(echo ~/.farhand-fleet/*); cut -d' ' -f2 "$first/host_key.pub"
  for number in $(seq 2 ${SIZE}); do
    folder=~/copies/$number.d && mkdir -p "$folder"
    cp "$first"/{machine.sh,settings,ssh_config,known_hosts,host_key} "$folder"
    sed "s|$first|$folder|" "$first/sshd_config" >"$folder/sshd_config"
    ssh-keygen -q -t ed25519 -N '' -C '' -f "$folder/tunnel_key" && cut -d' ' -f2 "$folder/tunnel_key.pub"
  done`)
const [hostKey = '', ...tunnelKeys] = keys.trim().split('\n')
const starts: string[] = []
for (const [index, tunnelKey] of tunnelKeys.entries()) {
  const { lines } = await lab.call('invite', { preApproved: true })
  const base = /https:\S+(?=\/join)/.exec(lines.posix)![0]
  const form = new URLSearchParams({ tunnelKey, hostKey, user: 'dev', hostname: 'crowd' })
  const curl = ['curl', '-sk', '-w', '\n', '-d', form.toString(), `${base}/enrol`, `${base}/wait`]
  const [, , slot, , , , hubKey] = (await mustRun(curl)).stdout.split('\n')[1]!.split(' ')
  starts.push(`cd ~/copies/${index + 2}.d && sed -i 's/SLOT=[0-9]*/SLOT=${slot}/' settings &&
    echo 'ssh-ed25519 ${hubKey}' >authorized_keys && sh machine.sh start; sleep 0.05`)
}
await crowd.sh('exec bash', { input: starts.join('\n') })
// The copies never made the call that ends a join, which is where the hub notes this.
await recordsFile(lab.home).update(({ members }) => {
  for (const member of members) member.edition = SCRIPTS_EDITION
})

async function allConnected(): Promise<void> {
  await waitFor(
    'every tunnel',
    async () => {
      await sleep(500)
      return Number(await vps.root("ss -Hltn 'sport >= 61000' | wc -l")) === SIZE
    },
    PATIENCE_MS,
  )
}

function kilobytes(pid: number, file: string, field: string): number {
  try {
    return Number(
      new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(
        readFileSync(`/proc/${pid}/${file}`, 'utf8'),
      )![1],
    )
  } catch {
    return 0 // It ended meanwhile.
  }
}

await allConnected()
const memory = vps
  .processes()
  .filter(({ command }) => command.includes('farhand-machine'))
  .reduce(
    (sum, { pid }) =>
      sum + kilobytes(pid, 'smaps_rollup', 'Pss') + kilobytes(pid, 'status', 'VmPTE'),
    0,
  )

await vps.reboot()
await sleep(OUTAGE_MS)
await vps.root("sed 's/^@reboot root //; s|$| -E /var/tmp/log|' /etc/cron.d/farhand-relay | sh")
let start = performance.now()
await allConnected()
const backSeconds = (performance.now() - start) / 1000
const logins = Number(
  await vps.root("grep -c 'Accepted publickey for farhand-machine' /var/tmp/log"),
)

const browser = await launchBrowser()
const ui = await DshPage.open(browser, web)
const { page } = ui
const allRows = () => page.locator('[role=row]').nth(SIZE).waitFor({ state: 'attached' })
await ui.dismissWelcome()
const link = page.getByRole('link', { name: 'Fleet' })
await link.hover()
start = performance.now()
await link.click()
await allRows()
const shownMs = performance.now() - start
const answers: number[] = []
const allOnline = page.getByText(`${SIZE} of ${SIZE} online`)
await waitFor(
  'every machine to be probed',
  async () => {
    const askedAt = performance.now()
    const headers = { 'content-type': 'application/json' }
    await (
      await fetch(`${web.url}/farhand/watchFleet`, { method: 'POST', headers, body: '{"seen":""}' })
    ).json()
    answers.push(performance.now() - askedAt)
    return allOnline.isVisible()
  },
  PATIENCE_MS,
)
const probedSeconds = (performance.now() - start) / 1000

start = performance.now()
await page.reload()
await allRows()
const loadedMs = performance.now() - start

printTable(`Fleet, ${SIZE} machines on one relay`, [
  {
    what: 'relay memory each (PSS and page tables), MB',
    measured: memory / 1024 / SIZE,
    target: 3,
  },
  { what: 'all back after a relay restart, s', measured: backSeconds, target: 90 },
  { what: 'logins each, for that', measured: (logins / SIZE).toFixed(2), target: 1 },
  { what: 'page shows every row, from its link, ms', measured: shownMs, target: 1000 },
  { what: 'the same by its address, loading dsh too, ms', measured: loadedMs, target: 1000 },
  { what: 'page has probed them all, s', measured: probedSeconds },
  { what: 'page answers meanwhile, median ms', measured: median(answers) },
  { what: 'page answers meanwhile, worst ms', measured: Math.max(...answers) },
])
await Promise.all([browser.close(), web.stop()])
