// The whole story in a browser, by keyboard, against real dsh behind a NAT.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { run, waitFor } from '../../support/basics.ts'
import { launchBrowser } from '../../support/browser.ts'
import { Lab, succeeded } from '../../support/fleet-lab.ts'
import { isolateThisScript } from '../../support/fleet-network.ts'

isolateThisScript()
const lab = await Lab.create()
const [vps, laptop, web, browser] = await Promise.all([
  lab.server(),
  lab.machine(),
  lab.dsh.web(),
  launchBrowser(),
])
after(() => Promise.all([browser.close(), web.stop()]))
const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] })
const complaints: string[] = []
page.on('pageerror', (error) => complaints.push(error.message))
await page.goto(`${web.url}/fleet/?lang=en&theme=light`)

const MARKUP = '<img src=x onerror=alert(1)>'
const currentStep = (text: string) =>
  page.locator('[aria-current=step]', { hasText: text }).waitFor()

/** Set SCREENSHOTS to a folder to look at the page. */
async function screenshot(name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true })
}

test('another site can neither see the panel nor act through it', async () => {
  const status = async (path: string, ...args: string[]) =>
    (await run(['curl', '-so', '/dev/null', '-w', '%{http_code}', ...args, web.url + path])).stdout
  const post = ['-H', 'Content-Type: application/json', '-d', '{}']
  assert.equal(await status('/fleet/api/overview', ...post), '200')
  for (const header of ['Host: evil.test', 'Origin: http://evil.test', 'Origin: null']) {
    assert.equal(await status('/fleet', '-H', header), '403')
    assert.equal(await status('/fleet/api/invite', '-H', header, ...post), '403')
  }
  assert.equal(await status('/fleet/api/invite', '-d', '{}'), '415')
  assert.equal(await status('/fleet/api/invite'), '405')
  const { headers } = await fetch(`${web.url}/fleet`)
  assert.match(headers.get('content-security-policy')!, /frame-ancestors 'none'/)
})

test('first set-up starts with the relay, and says why a login failed', async () => {
  await currentStep('Set up a relay')
  const destination = page.getByLabel('SSH destination')
  await destination.fill(`nobody@${vps.address}`)
  await destination.press('Enter')
  await page.getByText(/set-up on nobody@.* failed/).waitFor()
  await screenshot('first')
  // The relay shows before its check has ended, and the news of that must not interrupt typing.
  const name = page.locator('#invite-form [name=name]')
  await page.route(
    '**/addRelay',
    async (route) => {
      const response = await route.fetch()
      await name.click()
      await route.fulfill({ response })
    },
    { times: 1 },
  )
  await destination.fill(`ssh root@${vps.address}`)
  await page.keyboard.press('Tab')
  await page.keyboard.type('vps\n')
  await page.getByText('Relay vps is ready.').waitFor()
  assert(await name.evaluate((field) => field.matches(':focus')), 'The name lost the focus')
  await currentStep('Invite a machine')
})

test('the copied line joins, its request appears, and only the right code lets it in', async () => {
  await laptop.root(`echo 'PRETTY_NAME="${MARKUP}"' >/etc/os-release`)
  await page.getByRole('button', { name: 'Create invitation' }).press('Enter')
  await page.locator('.line button:focus').waitFor()
  await page.keyboard.press('Enter')
  await page.getByText('Copied').waitFor()
  await page.locator('#invite-list time', { hasText: /^09:\d\d$/ }).waitFor()
  await screenshot('invite')
  const line = await page.evaluate(() => navigator.clipboard.readText())
  const { code, joining } = await lab.request(laptop, line)

  await page.locator('#request-list').getByText(MARKUP).waitFor()
  assert(!(await page.content()).includes(code))
  await page.getByLabel('Pairing code').pressSequentially('00000-00000\n')
  await page.getByText(/No request has that code/).waitFor()
  await screenshot('request')
  await page.getByLabel('Pairing code').fill(code)
  await page.keyboard.press('Enter')
  succeeded(await joining)
  const row = page.locator('#machine-list tr', { hasText: 'Online' })
  assert.match(
    await row.innerText(),
    /fleet-laptop\s+dev@laptop\s+Online\s+\d+ ms\s+<img.*Just now/s,
  )
  assert.equal(await page.locator('img').count(), 0)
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

test('after a silent drop it is offline, then takes its slot back from the stale tunnel', async () => {
  await laptop.nat.forgetConnections()
  await waitFor('offline', async () => (await lab.status('fleet-laptop'))?.online === false)
  assert.match(await vps.root("ss -Hltn 'sport = 61000'"), /LISTEN/)
  await lab.waitUntilOnline('fleet-laptop')
  assert.equal(succeeded(await lab.ssh('fleet-laptop', 'hostname')), 'laptop\n')
})

test('it speaks Chinese, in the dark', async () => {
  await page.getByRole('button', { name: 'Light or dark' }).press('Enter')
  await page.getByRole('link', { name: '中文' }).press('Enter')
  await page.locator('#machine-list').getByText('在线').waitFor()
  const background = await page.evaluate('getComputedStyle(document.body).backgroundColor')
  assert.equal(background, 'rgb(21, 21, 23)')
  const name = page.locator('#invite-form').getByLabel('名称')
  await name.fill('laptop')
  await name.press('Enter')
  await page.getByText('已有名为 fleet-laptop 的机器。').waitFor()
  await page.getByText('添加中继').press('Enter')
  await page.getByLabel('SSH 目标').pressSequentially(`stranger@${vps.address}\n`)
  await page
    .getByText(/^在 stranger@\S+ 上设置中继失败：.*Permission denied.*请在终端运行/)
    .waitFor()
  await screenshot('chinese')
})

test('revoke asks first, then ends a live session and is logged', async () => {
  const session = lab.ssh('fleet-laptop', 'echo up; exec sleep 60')
  await waitFor('the session', () => session.stdout())
  const revoke = page.getByRole('button', { name: '吊销 fleet-laptop' })
  await revoke.press('Enter')
  await screenshot('revoke')
  await page.keyboard.press('Enter')
  assert.equal((await lab.status('fleet-laptop'))?.online, true)
  await revoke.press('Enter')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  assert.equal((await session).code, 255)
  await page.getByText('中继已切断隧道').waitFor()
  assert.deepEqual(complaints, [])
})
