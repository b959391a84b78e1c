// Rows, the picker and a remote session, where a page could mislead. Each test goes on from the last.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Script } from '../support/model.ts'
import { visit } from '../support/web-page.ts'

const LONG_FOLDER = '/home/dev/a-folder-with-a-very-long-name'
const PLOT = `<svg xmlns="http://www.w3.org/2000/svg" width="321" height="100">
<script>fetch('/farhand/ran-as-a-page')</script></svg>`

const gpu = await startMachine({
  name: 'gpu',
  roundTripMs: 0,
  files: { 'plot.svg': PLOT, 'empty.txt': '', '~/code/app/x': '', [`${LONG_FOLDER}/x`]: '' },
})
const dsh = await createDsh({ machines: [gpu] })
assert.equal((await dsh.farhand(['add', 'gpu', 'gpu'])).code, 0)
const { web, ui, page, keyboard } = await visit(dsh, [gpu])

async function turn(prompt: string, script: Script): Promise<void> {
  const done = dsh.model.on(prompt, script)
  await ui.send(prompt)
  await done
  await page.getByRole('button', { name: 'Send message' }).waitFor()
}

async function whileLinkIsDown(look: () => Promise<void>): Promise<void> {
  gpu.proxy.refusing = true
  gpu.proxy.cut()
  await look()
  gpu.proxy.refusing = false
  await ui.click('Retry now')
  await ui.badge('gpu: Connected').waitFor()
}

test('a new local folder needs one name, and may end in a slash', async () => {
  await ui.dismissWelcome()
  const picker = await ui.openPicker('Local')
  await picker.getByRole('combobox', { name: 'Folder' }).fill(`${dsh.cwd}/`)
  await ui.click('New folder')
  for (const name of ['', 'a/b']) {
    await ui.fill({ 'Folder name': name })
    await keyboard.press('Enter')
    await page.getByText('Give one folder name').waitFor()
  }
  await ui.fill({ 'Folder name': 'proj/' })
  await keyboard.press('Enter')
  await ui.dialog('New folder').waitFor({ state: 'detached' })
  assert(existsSync(join(dsh.cwd, 'proj')))
  await keyboard.press('Escape')
})

test('rows name the machine first, and tell folders of one name apart', async () => {
  for (const path of [LONG_FOLDER, '~/code/app', '/srv/app']) await ui.addWorkspace(path, 'gpu')
  for (const title of ['a-folder-with-a-very-long-name', 'code/app', 'srv/app']) {
    await ui.row(`gpu: ${title}`).waitFor()
  }
})

test('/remote answers in a new session', async () => {
  await page.getByRole('button', { name: 'Choose workspace' }).getByText('gpu: srv/app').waitFor()
  await ui.send('/remote ')
  await ui.dialog('gpu:/srv/app').getByText('Connected').waitFor()
  await keyboard.press('Escape')
})

test('a clicked image is shown as one, any file can be downloaded, and an empty one says so', async () => {
  const requests: string[] = []
  page.on('request', (request) => requests.push(request.url()))
  await turn('Look', async (agent) => {
    for (const file_path of ['plot.svg', 'empty.txt']) await agent.call('read', { file_path })
  })
  await ui.click('plot.svg')
  const image = ui.dialog('gpu:/srv/app/plot.svg').getByRole('img', { name: 'plot.svg' })
  const width = image.evaluate((img: HTMLImageElement) => img.decode().then(() => img.naturalWidth))
  assert.equal(await width, 321)
  const [download] = await Promise.all([page.waitForEvent('download'), ui.click('Download')])
  assert.equal(download.suggestedFilename(), 'plot.svg')
  assert.equal(readFileSync(await download.path(), 'utf8'), PLOT)
  await keyboard.press('Escape')
  await ui.click('empty.txt')
  await page.getByText('This file is empty.').waitFor()
  await keyboard.press('Escape')
  assert(!requests.some((url) => url.includes('ran-as-a-page')))
})

test('with the link down, @ says why it lists nothing', () =>
  whileLinkIsDown(async () => {
    await page.getByText('Commands there keep running').waitFor()
    await page.locator('textarea').fill('see @pl')
    await page.getByText('@ cannot list files').waitFor()
    await page.locator('textarea').fill('')
  }))

test('the badge says when commands are unconfined, and overlaps nothing on a phone', async () => {
  assert.equal((await dsh.farhand(['set', 'gpu', 'confinement=account'])).code, 0)
  await ui.badge('gpu: Connected, Unconfined').waitFor()
  const desktop = page.viewportSize()!
  await page.setViewportSize({ width: 375, height: 700 })
  await waitFor('the header to fit', async () => {
    const own = (await ui.badge('gpu').boundingBox())!
    const others = await page.locator('header button:not(.fh-badge)').all()
    const boxes = await Promise.all(others.map((other) => other.boundingBox()))
    const overlaps = ({ x, y, width, height }) =>
      x < own.x + own.width && own.x < x + width && y < own.y + own.height && own.y < y + height
    return own.width > 100 && own.x + own.width <= 375 && !boxes.some((box) => box && overlaps(box))
  })
  await page.setViewportSize(desktop)
})

test('the badge stays while dsh is down', async () => {
  await web.stop()
  await ui.badge('gpu: dsh is not answering').waitFor()
  await web.start()
  await ui.badge('gpu: Not connected').waitFor()
})

test('in Minimal mode, a dropped link is said to end the shell', async () => {
  await ui.addWorkspace('~/code/app', 'gpu')
  // The other workspace's name ends in "app" too, and a preset is chosen for one session.
  await page.getByRole('button', { name: 'Choose workspace' }).getByText('gpu: code/app').waitFor()
  await page.getByRole('button', { name: /Standard/ }).click()
  await page.getByRole('menuitem', { name: /Minimal/ }).click()
  await waitFor('dsh to take the preset', async () => {
    const { items } = await web.rpc('session.list')
    return items.some((item: any) => item.agentPreset === 'minimal')
  })
  await turn('Begin', (agent) => assert.ok(agent.toolNames.includes('str_replace_editor')))
  await whileLinkIsDown(() => page.getByText('which ends this session’s shell').waitFor())
})

test('a removed machine’s rows are marked, and its sessions say where they were', async () => {
  assert.equal((await dsh.farhand(['rename', 'gpu', 'trainer'])).code, 0)
  await ui.row('trainer: code/app').waitFor()
  assert.equal((await dsh.farhand(['remove', 'trainer'])).code, 0)
  await ui.row('✕ trainer: code/app').waitFor()
  await page.reload()
  await page.getByText('This session was in trainer:/home/dev/code/app').waitFor()
  await ui.badge('trainer: Removed').waitFor()
  assert.deepEqual(ui.errors, [])
})
