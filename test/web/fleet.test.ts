// Fleet's whole story in a browser, against real dsh behind a NAT.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { recordsFile } from '../../src/fleet/records.ts'
import { run, waitFor } from '../support/basics.ts'
import { launchBrowser } from '../support/browser.ts'
import { Lab, type Server, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'
import { FleetPage } from '../support/fleet-page.ts'
import { DshPage } from '../support/web-page.ts'

isolateThisScript()
const lab = await Lab.create()
const [vps, spare, laptop, web, browser] = await Promise.all([
  lab.server(),
  lab.server('spare'),
  lab.machine(),
  lab.dsh.web(),
  launchBrowser(),
])
after(() => Promise.all([browser.close(), web.stop()]))
const fleet = await FleetPage.open(browser, `${web.url}/fleet/`)
const { page } = fleet

const MARKUP = '<img src=x onerror=alert(1)>'
const LONG_NAME = `fleet-${'w'.repeat(58)}`
const currentStep = (text: string) => fleet.see(text, page.locator('[aria-current=step]'))
const block = (server: Server, port: number) =>
  server.root(`nft add table ip t; nft add chain ip t c '{ type filter hook input priority 0; }'
    nft add rule ip t c tcp dport ${port} reject with tcp reset`)

test('another site can neither see the page nor act through it', async () => {
  const status = async (path: string, ...args: string[]) =>
    (await run(['curl', '-so', '/dev/null', '-w', '%{http_code}', ...args, web.url + path])).stdout
  const post = ['-H', 'Content-Type: application/json', '-d', '{"seen":""}']
  assert.equal(await status('/farhand/watchFleet', ...post), '200')
  for (const header of ['Host: evil.test', 'Origin: http://evil.test', 'Origin: null']) {
    assert.equal(await status('/fleet', '-H', header), '403')
    assert.equal(await status('/farhand/invite', '-H', header, ...post), '403')
  }
  assert.equal(await status('/farhand/invite', '-d', '{}'), '415')
  assert.equal(await status('/farhand/invite'), '405')
  const { headers } = await fetch(`${web.url}/fleet`)
  assert.match(headers.get('content-security-policy')!, /frame-ancestors 'none'/)
})

test('a first relay: ssh’s questions are asked here, a failure does not outlive a success, and :22 is taken', async () => {
  await currentStep('Set up a relay')
  await fleet.addRelay(`stranger@${vps.address}`, 'vps')
  await fleet.see(/password/, fleet.dialog)
  await fleet.click('Cancel', fleet.dialog)
  await fleet.see(`The login to stranger@${vps.address} did not succeed`, page.getByRole('alert'))
  await fleet.screenshot('first')

  const knownHosts = join(lab.dsh.home, '.ssh/known_hosts')
  const others = readFileSync(knownHosts, 'utf8').split(/(?<=\n)/)
  writeFileSync(knownHosts, others.filter((line) => !line.startsWith(`${vps.address} `)).join(''))
  await fleet.addRelay(`root@${vps.address}:22`, 'vps')
  await fleet.see(/SHA256:/, fleet.dialog)
  await fleet.see('Setting up the relay')
  await fleet.dialog.getByRole('button', { name: /^Trust/ }).click()
  await fleet.see('Relay vps is ready.')
  assert.equal(await page.getByRole('alert').count(), 0)
  await currentStep('Invite a machine')
})

test('a request whose script was interrupted is not approved, and leaves nothing for the next', async () => {
  const { code, joining } = await lab.request(laptop, await fleet.invite())
  await fleet.typeCode('00000-00000')
  await fleet.see(/No request has that code/)
  process.kill(-joining.pid, 'SIGINT')
  await joining
  await fleet.typeCode(code)
  await fleet.see('Checking that the machine is still waiting')
  await fleet.see('dev@laptop was not approved')
  await fleet.screenshot('abandoned')
  await fleet.typeCode('00000-00000')
  await fleet.see(/No request has that code/)
  await fleet.click('Deny')
  await fleet.gone('Waiting for approval')
})

test('the line outlives a change of language, joins, and is let in by its code', async () => {
  await laptop.root(`echo 'PRETTY_NAME="${MARKUP}"' >/etc/os-release`)
  const line = await fleet.invite()
  await fleet.see(/^Expires in 09:\d\d$/)
  await fleet.click('中文')
  await fleet.see('邀请机器')
  await fleet.see(line)
  await fleet.screenshot('invite-zh')
  await fleet.click('English')
  const { code, joining } = await lab.request(laptop, line)

  await fleet.see(MARKUP, fleet.section('Waiting for approval'))
  assert(!(await page.content()).includes(code))
  assert.equal(await page.getByLabel('Pairing code').inputValue(), '')
  assert.equal(await page.getByRole('alert').count(), 0)
  await fleet.screenshot('request')
  await fleet.typeCode(code)
  succeeded(await joining)
  await fleet.see('fleet-laptop is online.')
  await fleet.see('Online', fleet.row('fleet-laptop'))
  assert.match(await fleet.row('fleet-laptop').innerText(), /dev@laptop\s+Online\s+\d+ ms\s+<img/)
  assert.equal(await page.locator('main img').count(), 0)
})

test('a headless prompt works on that machine, and the Include is opt-in', async () => {
  await lab.dsh.headless(
    async (agent) => {
      await agent.call('write', { file_path: 'note', content: 'through the relay\n' })
      assert.match(await agent.bash('hostname; cat note'), /laptop\nthrough the relay/)
    },
    { workspace: 'fleet-laptop:/home/dev' },
  )
  assert.equal(await laptop.sh('cat note'), 'through the relay\n')
  const sshConfig = () => readFileSync(join(lab.dsh.home, '.ssh/config'), 'utf8')
  assert.doesNotMatch(sshConfig(), /Include/)
  await page.getByLabel(/Let plain ssh/).press('Space')
  await waitFor('the Include', () => sshConfig().startsWith('Include '))
})

test('an expired invitation stays in view until dismissed, and is logged', async () => {
  await lab.call('invite', { name: 'late', minutes: 0.01 })
  await fleet.see(/^Expired/, fleet.section('Invite a machine'))
  await fleet.see('Invitation expired', fleet.section('Audit log'))
  await fleet.click('Dismiss')
  await fleet.gone(/^Expired/)
})

test('a relay is not replaced by name, and takes no invitation while it cannot serve one', async () => {
  await fleet.addRelay(`root@${spare.address}`, 'vps')
  await fleet.see(`Relay vps is another server, at ${vps.address}.`)
  await block(spare, 8443)
  await fleet.addRelay(`root@${spare.address}`, 'spare')
  await fleet.see('Join port blocked', fleet.relay('spare'))
  const invitations = fleet.section('Invite a machine')
  await invitations.getByLabel('Relay').selectOption('spare')
  await fleet.click('Create invitation')
  await fleet.see('No machine can join through relay spare', invitations)
  await fleet.screenshot('blocked')
  await invitations.getByLabel('Relay').selectOption('vps')
  assert((await fleet.invite()).includes(`//${vps.address}:8443/`))
  assert.equal(await invitations.getByRole('alert').count(), 0)
  await fleet.click('Withdraw')
  await spare.root('nft delete table ip t')
  await fleet.see('Online', fleet.relay('spare'))
})

test('removing a relay says that a request is waiting, and tells its machine', async () => {
  const { lines } = await lab.call('invite', { relay: 'spare' })
  const { joining } = await lab.request(vps, lines.posix)
  await fleet.see('Waiting for approval')
  await fleet.click('Remove', fleet.relay('spare'))
  await fleet.see('waiting requests (1) are withdrawn', fleet.dialog)
  await fleet.click('Remove', fleet.dialog)
  await fleet.see('Relay spare is removed.')
  assert.match((await joining).stderr, /was withdrawn on the hub/)
})

test('repairing a reinstalled relay says that its machines need a new invitation', async () => {
  await vps.root('sh /etc/farhand-relay/init.sh --uninstall')
  await fleet.see('Offline', fleet.relay('vps'))
  await fleet.click('Create invitation')
  await fleet.see('Relay vps does not answer', fleet.section('Invite a machine'))
  await fleet.click('Repair')
  await fleet.see('its machines (1) stay offline until each runs a new invitation')
  await fleet.see('Run a new invitation on it.', fleet.row('fleet-laptop'))
  await fleet.screenshot('stranded')

  // Meanwhile, dsh's own picker neither dials that machine nor prefers it.
  const ui = await DshPage.open(browser, web)
  await ui.dismissWelcome()
  const picker = await ui.openPicker('Remote')
  await picker.getByText('fleet-laptop is offline').waitFor()
  await picker.press('Escape')
  await lab.farhand('add', 'vps', `root@${vps.address}`)
  const choice = (await ui.openPicker('Remote')).getByRole('combobox', { name: 'Machine' })
  await choice.locator('option:checked', { hasText: /^vps/ }).waitFor({ state: 'attached' })
  await choice.selectOption({ label: 'fleet-laptop · Offline' })
  await picker.press('Escape')

  // The sidebar's link opens Fleet over that page, and leads back to it.
  await ui.page.getByRole('link', { name: 'Fleet' }).click()
  await ui.page.getByRole('row', { name: /fleet-laptop/ }).waitFor()
  assert.equal(ui.page.url(), `${web.url}/fleet`)
  assert(!(await ui.page.getByRole('button', { name: 'Settings' }).isVisible()))
  await ui.click('Back to dsh')
  await ui.openMachines()
  await ui.page.close()

  assert.match(await laptop.sh(await fleet.invite()), /keeps its identity/)
  await fleet.gone('Run a new invitation on it.')
})

test('a machine from an earlier release is updated from its row', async () => {
  await recordsFile(lab.home).update(({ members }) => delete members[0]!.edition)
  await fleet.click('Update fleet-laptop')
  await fleet.see('fleet-laptop is up to date.')
  await fleet.gone('Set up by an earlier release.')
})

test('a machine is renamed here, and the longest name leaves Revoke in view on a phone', async () => {
  await fleet.click('Edit fleet-laptop')
  await fleet.dialog.getByLabel('Name').fill(LONG_NAME)
  await fleet.click('Save', fleet.dialog)
  await fleet.see(`fleet-laptop → ${LONG_NAME}`, fleet.section('Audit log'))
  assert.equal(succeeded(await lab.ssh(LONG_NAME, 'hostname')), 'laptop\n')
  await fleet.screenshot('long')
  for (const width of [360, 1100]) {
    await page.setViewportSize({ width, height: 800 })
    const box = (await page.getByRole('button', { name: `Revoke ${LONG_NAME}` }).boundingBox())!
    assert(box.x > 0 && box.x + box.width < width)
  }
})

test('while dsh does not answer, no machine is called online', async () => {
  await fleet.see('Online', fleet.row(LONG_NAME))
  await page.route('**/watchFleet', (route) => route.abort())
  await fleet.see('Not known', fleet.row(LONG_NAME))
  await fleet.see('0 of 1 online')
  await page.unroute('**/watchFleet')
  await fleet.see('Online', fleet.row(LONG_NAME))
})

test('in Chinese, faults are Chinese, and revoke asks first and ends a live session', async () => {
  await fleet.click('中文')
  await fleet.section('邀请机器').getByLabel('名称').fill(LONG_NAME)
  await page.keyboard.press('Enter')
  await fleet.see(`已有名为 ${LONG_NAME} 的机器。`)
  const session = lab.ssh(LONG_NAME, 'echo up; exec sleep 60')
  await waitFor('the session', () => session.stdout())
  await fleet.click(`吊销 ${LONG_NAME}`)
  await fleet.screenshot('revoke-zh')
  await page.keyboard.press('Enter')
  assert.equal((await lab.status(LONG_NAME))?.online, true)
  await fleet.click(`吊销 ${LONG_NAME}`)
  await fleet.click('吊销', fleet.dialog)
  assert.equal((await session).code, 255)
  await fleet.see('中继已切断隧道')
  assert.equal(await page.getByRole('alert').count(), 0)
  await fleet.click('English')
})

test('a dead relay is forgotten, and its machines are revoked with it', async () => {
  await lab.enrol(laptop)
  await vps.reboot()
  await fleet.see('Offline', fleet.relay('vps'))
  await fleet.click('Remove', fleet.relay('vps'))
  await fleet.dialog.getByLabel('The server is gone').check()
  await fleet.see('Its machines (1) are revoked', fleet.dialog)
  await fleet.screenshot('forget')
  await fleet.click('Forget', fleet.dialog)
  await currentStep('Set up a relay')
  assert.deepEqual(recordsFile(lab.home).read().members, [])
  assert.deepEqual(fleet.errors, [])
})
