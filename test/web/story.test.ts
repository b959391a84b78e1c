// One visit, from an empty dsh to three sessions and a restart. Each test goes on from the last.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Script } from '../support/model.ts'
import { visit } from '../support/web-page.ts'

const PASSWORD = 'open sesame 芝麻'
const MARKUP = '<img src=x onerror=alert(1)>'

const [buildbox, gpu] = await Promise.all([
  startMachine({
    name: 'buildbox',
    password: PASSWORD,
    roundTripMs: 0,
    files: { 'src/parser.ts': 'export const answer = 42\n', [`~/code/${MARKUP}/file`]: '' },
  }),
  startMachine({ name: 'gpu', roundTripMs: 0 }),
])
const dsh = await createDsh({ machines: [gpu] })
const { web, ui, page, keyboard } = await visit(dsh, [buildbox, gpu])
const replies: Promise<string>[] = []
page.on('response', (response) => {
  if (response.url().includes('/farhand/')) replies.push(response.text().catch(() => ''))
})

const credentials = () => readFileSync(join(dsh.dshHome, '.credentials.yaml'), 'utf8')

/** Resolves once the prompt is sent; `done` settles with the script. */
async function begin(prompt: string, script: Script) {
  const done = dsh.model.on(prompt, script)
  await ui.send(prompt)
  return { done }
}

async function turn(prompt: string, script: Script) {
  await (
    await begin(prompt, script)
  ).done
  await page.getByRole('button', { name: 'Send message' }).waitFor()
}

test('a pasted ssh command and a password become a machine, by keyboard', async () => {
  await ui.dismissWelcome()
  await ui.openMachines()
  await ui.click('Add machine')
  await keyboard.insertText(`ssh -p ${buildbox.proxy.port} dev@127.0.0.1`)
  await ui.fill({ Password: 'not it' })
  await ui.fill({ Name: 'buildbox' })
  await keyboard.press('Enter')

  await ui
    .dialog('Trust buildbox?')
    .getByText(/SHA256:/)
    .waitFor()
  await keyboard.press('Shift+Tab')
  await keyboard.press('Enter')
  await ui.dialog('Password for buildbox').getByText('That was not accepted').waitFor()
  await keyboard.insertText(PASSWORD)
  await keyboard.press('Enter')

  await page.getByText('Logged in as dev on buildbox').waitFor()
  assert.equal(
    await page.getByLabel('Port', { exact: true }).inputValue(),
    `${buildbox.proxy.port}`,
  )
  await keyboard.press('Enter')
  await ui
    .card('buildbox')
    .getByText(/Linux.*\d+ ms.*bwrap/)
    .waitFor()
  assert.match(credentials(), /open sesame/)
})

test('an ssh alias is one click, and a card runs a command', async () => {
  await ui.click('Add machine')
  await ui.click('gpu')
  await ui.click('Test connection')
  await ui.click('Save')
  await ui.click('Try a command', ui.card('gpu'))
  await keyboard.insertText(`echo "$(hostname) ${MARKUP}"; exit 3`)
  await keyboard.press('Enter')
  await ui.card('gpu').getByText(`gpu ${MARKUP}`, { exact: true }).waitFor()
  await ui.card('gpu').getByText('Exit code 3').waitFor()
})

test('a forwarded port reaches the machine until it is stopped', async () => {
  const section = page.getByRole('region', { name: 'Port forwards' })
  await section.getByLabel('Port there').fill(`${new URL(dsh.model.url).port}`)
  await ui.click('Forward', section)
  const url = await section.getByRole('link').getAttribute('href')
  assert.match(await (await fetch(url!, { method: 'POST', body: '{}' })).text(), /scripted/)
  await ui.click('Stop', section)
  await section.getByRole('link').waitFor({ state: 'detached' })
  await assert.rejects(fetch(url!))
})

test('Escape closes only the top dialog', async () => {
  await ui.click('Remove', ui.card('gpu'))
  await keyboard.press('Escape')
  await ui.dialog('Remove gpu?').waitFor({ state: 'detached' })
  assert.equal(await page.locator(':focus').textContent(), 'Remove')
  await keyboard.press('Escape')
  await ui.card('gpu').waitFor({ state: 'detached' })
})

test('the picker completes paths, shows names as text and makes folders', async () => {
  const picker = await ui.openPicker('Remote')
  const box = picker.getByRole('combobox', { name: 'Folder' })
  await box.fill('~/CO')
  await picker.getByRole('option', { name: 'code' }).waitFor()
  await keyboard.press('Tab')
  assert.equal(await box.inputValue(), '~/code/')
  await picker.getByRole('option', { name: MARKUP }).waitFor()
  assert.equal(await picker.locator('img').count(), 0)

  await ui.click('New folder')
  await keyboard.insertText('new idea')
  await keyboard.press('Enter')
  await picker.getByText('No folders in here.').waitFor()
  assert(await buildbox.exists('/home/dev/code/new idea'))
  await keyboard.press('Escape')
})

test('a local session and two remote ones run at once, each on its own machine', async () => {
  const allRunning = Promise.withResolvers<void>()
  const turns: Promise<void>[] = []
  for (const [path, machine, host] of [
    [dsh.cwd, undefined, hostname()],
    ['/srv/app', 'gpu', 'gpu'],
    ['/srv/app/', 'buildbox', 'buildbox'],
  ]) {
    await ui.addWorkspace(path!, machine)
    const { done } = await begin(`Where is ${host}?`, async (agent) => {
      await allRunning.promise
      assert.equal((await agent.bash('hostname')).trim(), host)
      await agent.call('write', { file_path: 'where.txt', content: host })
    })
    turns.push(done)
    await page.getByRole('tab', { name: 'Chat' }).waitFor()
    if (machine) await ui.badge(`${machine}: Connected`).waitFor()
    else assert.equal(await page.locator('.fh-badge').count(), 0)
  }
  allRunning.resolve()
  await Promise.all(turns)
  assert.equal(readFileSync(join(dsh.cwd, 'where.txt'), 'utf8'), hostname())
  assert.equal(await gpu.read('where.txt'), 'gpu')
  assert.equal(await buildbox.read('where.txt'), 'buildbox')
  await ui.row('gpu: app').waitFor()
  await ui.row('buildbox: app').waitFor()
})

test('@ completes from the machine, and a clicked file is the machine’s', async () => {
  await page.locator('textarea').pressSequentially('@pars')
  await page.getByText('src/parser.ts').waitFor()

  const onBoth = join(dsh.tmp, 'same-path.txt')
  writeFileSync(onBoth, 'the hub’s')
  await buildbox.write(onBoth, 'the machine’s')
  await turn('Read it', (agent) => agent.call('read', { file_path: onBoth }))
  await ui.click(onBoth)
  await ui.dialog(`buildbox:${onBoth}`).getByText('the machine’s').waitFor()
  await keyboard.press('Escape')
  await ui.click('where.txt')
  await ui.dialog('buildbox:/srv/app/where.txt').waitFor()
  await keyboard.press('Escape')
})

test('an approved escalation leaves the remote sandbox', async () => {
  const { done } = await begin('Write at home', async (agent) => {
    assert.match(await agent.bash('touch ~/outside'), /sandbox: file access denied/)
    const escalation = { sandbox_permissions: 'danger-full-access', justification: 'It is home' }
    await agent.bash('touch ~/outside', escalation)
  })
  await ui.click('Allow once')
  await done
  assert(await buildbox.exists('/home/dev/outside'))
})

test('a cut link shows, comes back by itself, and loses no command', async () => {
  await page.getByRole('button', { name: 'Send message' }).waitFor()
  const { done } = await begin('Build', async (agent) => {
    const script = 'touch started; until [ -e go ]; do sleep 0.05; done; echo finished'
    assert.match(await agent.bash(script), /finished/)
  })
  await waitFor('the command', () => buildbox.exists('started'))
  buildbox.proxy.refusing = true
  buildbox.proxy.cut()
  await page.getByText('The link to buildbox dropped').waitFor()
  await ui.badge('buildbox: Reconnecting…').waitFor()
  await buildbox.sh('touch go')
  buildbox.proxy.refusing = false
  await ui.badge('buildbox: Connected').waitFor()
  await done
})

test('after a rename and a restart, the session goes on with the saved password', async () => {
  await ui.badge('buildbox: Connected').click()
  await ui.click('Edit')
  await page.getByPlaceholder('Leave blank to keep it').waitFor()
  await ui.fill({ Name: 'builder' })
  await keyboard.press('Enter')
  await ui.row('builder: app').waitFor()

  await web.stop()
  await web.start()
  await page.reload()
  await page.getByRole('button', { name: /^builder: / }).waitFor()
  await turn('Go on', async (agent) => {
    assert.match(await agent.bash('hostname; pwd'), /^buildbox\n\/srv\/app/)
  })
})

test('a silent machine holds up nothing else', async () => {
  gpu.proxy.stall()
  const picker = await ui.openPicker('Remote')
  await picker.getByRole('combobox', { name: 'Machine' }).selectOption('gpu')
  await picker.getByText('Loading…').waitFor()
  await picker.getByRole('combobox', { name: 'Machine' }).selectOption('builder')
  await ui.click('/srv/app', picker.getByRole('group', { name: 'Recent' }))
  await picker.getByRole('option', { name: 'src' }).waitFor()
  await keyboard.press('Escape')

  await ui.openMachines()
  await ui.click('Remove', ui.card('gpu'))
  await ui.click('Remove', ui.dialog('Remove gpu?'))
  await ui.row('gpu: app').waitFor({ state: 'detached' })
  await ui.card('gpu').waitFor({ state: 'detached' })
})

test('a removed machine’s session says so, and its password is gone', async () => {
  await ui.click('Remove', ui.card('builder'))
  await ui.click('Remove', ui.dialog('Remove builder?'))
  await page.getByText('No machines yet.').waitFor()
  await keyboard.press('Escape')
  await page.getByText('This session was in builder:/srv/app').waitFor()
  await waitFor('the password to go', () => !credentials().includes('sesame'))
})

test('the page follows dsh’s language', async () => {
  await ui.click('Settings')
  await ui.click('English')
  await page.getByRole('menuitem', { name: '中文' }).click()
  await ui.click('机器')
  await page.getByText('还没有机器。').waitFor()
  await ui.click('添加机器')
  await keyboard.insertText('gpu:70000')
  await keyboard.press('Enter')
  await page.getByText('端口须为 1 到 65535').waitFor()
  await keyboard.press('Escape')
  await keyboard.press('Escape')
})

test('the page threw nothing, and was never sent the password', async () => {
  assert.deepEqual(ui.errors, [])
  await page.close()
  const bodies = (await Promise.all(replies)).join('\n')
  assert.match(bodies, /hasSecrets":true/)
  assert.doesNotMatch(bodies, /sesame|not it/)
})
