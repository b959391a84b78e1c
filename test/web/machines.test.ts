// Settings → Machines, where a page could mislead. Each test goes on from the last.
import assert from 'node:assert/strict'
import { appendFileSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { freePort, listenOnLoopback, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { DshPage, visit } from '../support/web-page.ts'

const [gpu, bare] = await Promise.all([
  startMachine({ name: 'gpu', roundTripMs: 0 }),
  startMachine({ name: 'bare', noNamespaces: true, hide: ['perl'] }),
])
const dsh = await createDsh({ machines: [gpu, bare] })
const { web, browser, ui, page, keyboard } = await visit(dsh, [gpu, bare])

async function farhand(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await dsh.farhand(args)
  assert.equal(code, 0, stderr)
  return stdout
}

function settingsOf(name: string) {
  const { machines } = JSON.parse(readFileSync(join(dsh.dshHome, 'farhand/machines.json'), 'utf8'))
  return machines.find((machine) => machine.name === name).settings
}

await ui.dismissWelcome()
await ui.openMachines()
await ui.addMachine({ Host: 'bare' })
// The time limit passes in another tab, while the tests before its own run.
const otherTab = await DshPage.open(browser, web)
await otherTab.openMachines()
await otherTab.tryCommand('bare', 'trap "exit 0" TERM; echo began; sleep 300 & wait')

test('where nothing confines, the card gives the real reason and asks once', async () => {
  const question = ui.card('bare').getByRole('group', { name: 'Is this account itself' })
  await question
    .getByText(/namespace/)
    .first()
    .waitFor()
  await ui.click('No, ask me for each command', question)
  await question.waitFor({ state: 'detached' })
  assert.equal(settingsOf('bare').confinement, 'required')
})

test('a second pasted command replaces the first, and a taken name is refused at once', async () => {
  await ui.click('Add machine')
  await ui.fill({
    Host: 'ssh -p 2200 -i /some/key -J bastion.invalid me@one.invalid',
    Name: 'Bare',
  })
  await waitFor('the boxes', async () => (await ui.box('Port').inputValue()) === '2200')
  await ui.fill({ Host: 'ssh gpu' })
  await keyboard.press('Enter')
  await page.getByText('There is already a machine named bare').waitFor()
  assert.equal(gpu.loginCount(), 0)
  await waitFor('the boxes', async () => (await ui.box('Host').inputValue()) === 'gpu')
  for (const label of ['User', 'Port', 'Key file', 'Other ssh options']) {
    assert.equal(await ui.box(label).inputValue(), '', label)
  }
  await ui.fill({ Name: '' })
  await ui.click('Test connection')
  await ui.click('Save')
  await ui.onCard('gpu', 'Connected').waitFor()
  await ui.onCard('bare', 'Default').waitFor()
})

test('the form saves only what was edited in it', async () => {
  await ui.click('Edit', ui.card('gpu'))
  await page.getByText('Advanced', { exact: true }).click()
  await ui.fill({ Tags: 'Lab, eu', 'Other writable folders': '/data/' })
  await ui.click('Add package caches')
  await farhand('set', 'gpu', 'passEnv=HF_TOKEN', 'sshArgs=-a')
  await ui.click('Save')
  await ui.card('gpu').getByText('@lab @eu').waitFor()
  const { passEnv, sshArgs, writable } = settingsOf('gpu')
  assert.deepEqual([passEnv, sshArgs], [['HF_TOKEN'], ['-a']])
  assert.deepEqual(writable.slice(0, 2), ['/data', '~/.cache'])
})

test('Stop keeps a command’s output, with its two streams apart', async () => {
  await ui.tryCommand('gpu', 'printf out; printf err >&2; touch began; sleep 300')
  await waitFor('the command', () => gpu.exists('/home/dev/began'))
  await ui.click('Stop', ui.card('gpu'))
  await ui.onCard('gpu', 'Stopped').waitFor()
  const output = (name: string) =>
    ui.card('gpu').getByRole('log', { name, exact: true }).innerText()
  assert.deepEqual([await output('Output'), await output('Error output')], ['out', 'err'])
})

test('on a stalled link, a stopped command is said to be perhaps still running', async () => {
  await ui.tryCommand('gpu', 'touch stalls; sleep 300')
  await waitFor('the command', () => gpu.exists('/home/dev/stalls'))
  gpu.proxy.stall()
  await ui.click('Stop', ui.card('gpu'))
  await ui.card('gpu').getByText('may still be running').waitFor()
  gpu.proxy.resume()
})

test('a kept job shows its state and a readable live log, and can be stopped', async () => {
  const bar = 'for n in 10 50 90; do printf "\\r%s%%" $n; done'
  const script = `${bar}; until [ -e go ]; do sleep 0.1; done; printf "\\r100%%\\nsaved\\n"; sleep 300`
  await farhand('exec', 'gpu', '--detach', '--name', 'train', script)
  const job = ui.card('gpu').getByRole('group', { name: 'train' })
  await job.getByText(/^Running · started \d+ seconds? ago/).waitFor()
  await ui.click('Log', job)
  const log = job.getByRole('log')
  await log.getByText('90%', { exact: true }).waitFor()
  await gpu.sh('touch ~/go')
  await log.getByText('saved').waitFor()
  assert.equal(await log.innerText(), '100%\nsaved')

  await ui.click('Remove', ui.card('gpu'))
  await ui.dialog('Remove gpu?').getByText('go on running there: train.').waitFor()
  await ui.click('Cancel')
  await ui.click('Stop', job)
  await ui.click('Stop', ui.dialog('Stop train?'))
  await job.getByText(/^Stopped · ended/).waitFor()
  await ui.click('Clear', job)
  await ui.click('Clear', ui.dialog('Clear train?'))
  await job.waitFor({ state: 'detached' })
  assert.doesNotMatch(await farhand('jobs', 'gpu'), /train/)
})

test('what a command left running is shown by its command, and can be stopped', async () => {
  await farhand('exec', 'gpu', 'nohup sleep 302 >/dev/null 2>&1 &')
  const row = ui.card('gpu').getByRole('group').filter({ hasText: '$ sleep 302' })
  await ui.click('Stop', row)
  await ui.click('Stop', ui.dialog(/^Stop stray/))
  await row.waitFor({ state: 'detached' })
  assert(!gpu.processes().some(({ command }) => command === 'sleep 302'))
})

test('a time-out is called one, even if the command then exits with 0', async () => {
  const card = otherTab.card('bare')
  await card.getByText('Timed out, and was stopped after 30 seconds').waitFor({ timeout: 60_000 })
  await card.getByRole('log').getByText('began').waitFor()
  await otherTab.page.close()
})

test('a forward of a disconnected machine says that nothing is dialling', async () => {
  const section = page.getByRole('region', { name: 'Port forwards' })
  await section.getByRole('combobox', { name: 'Machine' }).selectOption('gpu')
  await ui.fill({ 'Port there': `${gpu.port}` })
  await ui.click('Forward', section)
  await section.getByText('Open', { exact: true }).waitFor()
  await ui.editMachine('gpu', { Name: 'trainer' })
  await section.getByText(`trainer:${gpu.port}`).waitFor()
  await ui.click('Disconnect', ui.card('trainer'))
  await section.getByText('Not connected').waitFor()
  await ui.click('Connect', section)
  await section.getByText('Open', { exact: true }).waitFor()
})

test("a port here opens there, typed or from the alias's RemoteForward", async (t) => {
  const server = createServer((_request, response) => response.end('from the hub'))
  t.after(() => server.close())
  const [here, typed, adopted] = [
    await listenOnLoopback(server),
    await freePort(),
    await freePort(),
  ]
  const forward = `Host gpu\n  RemoteForward ${adopted} 127.0.0.1:${here}\n`
  appendFileSync(join(dsh.home, '.ssh/config'), forward)
  const section = page.getByRole('region', { name: 'Port forwards' })
  const machine = section.getByRole('combobox', { name: 'Machine' })
  for (const name of ['bare', 'trainer']) await machine.selectOption(name)
  await section.getByRole('combobox', { name: 'Direction' }).selectOption('reverse')
  await ui.fill({ 'Port there': `${typed}`, 'Port here': `127.0.0.1:${here}` })
  await ui.click('Forward', section)
  await section.getByText(`trainer:${typed} →`).waitFor()
  await section.getByRole('button', { name: /RemoteForward/ }).click()
  await section.getByText(`trainer:${adopted} →`).waitFor()
  for (const port of [typed, adopted])
    assert.equal(await gpu.sh(`curl -s 127.0.0.1:${port}`), 'from the hub')
})

test('a proxy can be opened there and saved', async () => {
  const section = page.getByRole('region', { name: 'Port forwards' })
  await section.getByRole('combobox', { name: 'Direction' }).selectOption('proxy')
  await ui.fill({ 'Port there': `${await freePort()}` })
  await section.getByLabel('Open it again').check()
  await ui.click('Forward', section)
  await section.getByText(/^trainer:\d+ → the internet$/).waitFor()
  await section.getByText('Saved', { exact: true }).waitFor()
  const usage = await section.locator('code').innerText()
  assert.match(await gpu.sh(`${usage}; echo $https_proxy`), /^http:\/\/.+@127\.0\.0\.1:\d+/)
  await section.getByRole('button', { name: 'Stop' }).last().click()
  await section.getByText('the internet').waitFor({ state: 'detached' })
})

test('after dsh was down, a card loses its error and Edit works', async () => {
  await web.stop()
  await ui.onCard('trainer', 'dsh is not answering').waitFor()
  await ui.click('Make default', ui.card('trainer'))
  await ui.card('trainer').getByText('This page will catch up').waitFor()
  await ui.click('Edit', ui.card('trainer'))
  await ui.dialog('Edit').getByText('dsh is not answering').waitFor()
  await web.start()
  await ui.dialog('Edit trainer').waitFor()
  await ui.click('Cancel')
  assert.equal(await page.getByText('This page will catch up').count(), 0)
})

test('a session asks about the sandbox too, and a yes lets its commands run', async () => {
  await farhand('set', 'bare', 'confinement=auto')
  await keyboard.press('Escape')
  await ui.addWorkspace('/srv/app', 'bare')
  await ui.click('Yes, run commands unconfined')
  await page.getByText('Is this account itself').waitFor({ state: 'detached' })
  const done = dsh.model.on('Go', async (agent) =>
    assert.match(await agent.bash('hostname'), /^bare/),
  )
  await ui.send('Go')
  await done
  await ui.badge('bare: Connected, Unconfined').waitFor()
  assert.deepEqual(ui.errors, [])
})
