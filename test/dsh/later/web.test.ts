// `dsh web` 0.1.0-rc.8 with stand-ins for what later versions add.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../../src/dsh/anchors.ts'
import { pluginSource } from '../../../src/dsh/later/message-source.ts'
import { trustedHosts } from '../../../src/dsh/later/trusted-hosts.ts'
import { Machines } from '../../../src/machines/registry.ts'
import { freePort, tempFolder, waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import { withStandIn } from '../fixtures.ts'

const machine = await startMachine({ files: { 'plot.png': 'in the workspace' } })
const dsh = await createDsh({ machines: [machine] })
const home = join(dsh.dshHome, 'farhand')
const machines = new Machines(home)
const anchor = new Anchors(home).create(await machines.add('box', { login: 'devbox' }), '/srv/app')
const patch =
  '- { id: session-query-sqlite, disabled: true }\n' +
  withStandIn('session-query.mjs').replace(
    ' }',
    ", config: { path: ':memory:', openAt: never } }",
  ) +
  withStandIn('page.mjs') +
  withStandIn('loop.mjs')
const web = await dsh.web({ patch })
after(async () => {
  await web.stop()
  await machine.stop()
})

/** A path outside every workspace, which both sides have. */
async function onBothSides(name: string): Promise<string> {
  const path = join(tempFolder(), name)
  writeFileSync(path, 'on the hub')
  await machine.sh(`mkdir -p "$(dirname '${path}')" && printf 'on the machine' >'${path}'`)
  return path
}

async function image(path: string): Promise<string> {
  return (await fetch(`${web.url}/api/file?${new URLSearchParams({ path })}`)).text()
}

async function open(path: string): Promise<string[]> {
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ path }),
  }
  const routes = ['/open-in-app/open', '/open-file']
  return Promise.all(routes.map(async (route) => (await fetch(web.url + route, request)).text()))
}

async function assertNotOpened(path: string): Promise<void> {
  for (const answer of await open(path)) assert.match(answer, /That is on box/)
}

test("a remote workspace's images come from its machine, and Open in… refuses its paths", async () => {
  await Promise.all([web.session(anchor), web.session(dsh.cwd)])
  assert.equal(await image('/srv/app/plot.png'), 'in the workspace')
  assert.equal(await image(join(anchor, 'plot.png')), 'in the workspace')
  await assertNotOpened(anchor)
  await assertNotOpened('/srv/app/plot.png')
  mkdirSync(join(dsh.cwd, 'src'))
  assert.deepEqual(new Set(await open(join(dsh.cwd, 'src'))), new Set([`opened ${dsh.cwd}/src`]))
})

test('any other path belongs to the session that shows it, after a restart too', async () => {
  const [remote, local, both] = await Promise.all(['my plot.png', 'my', 'b.png'].map(onBothSides))
  const remoteSession = await web.session(anchor)
  await web.turn(remoteSession, () => `![](${encodeURI(remote)}) ![](${both}) ${local}.bak`)
  await web.turn(await web.session(dsh.cwd), () => `See\n${local} and ${both}.`)
  assert.deepEqual([await image(remote), await image(local)], ['on the machine', 'on the hub'])
  assert.match(await image(both), /in use on several computers/)
  await assertNotOpened(remote)
  await assertNotOpened(both)
  assert.equal((await open(local))[1], `opened ${local}`)

  await web.stop()
  await web.start()
  const shown = await fetch(`${web.url}/show-session?id=${remoteSession}`)
  assert.equal(await shown.text(), remoteSession)
  assert.equal(await image(remote), 'on the machine')
})

test("a machine that is out of reach ends the turn with ssh's reason, and keeps the prompt", async () => {
  const down = await machines.add('down', { login: `127.0.0.1:${await freePort()}` })
  const sessionId = await web.session(new Anchors(home).create(down, '/srv/app'))
  const content = [{ type: 'text', text: 'A prompt to keep' }]
  await web.rpc('session.prompt', { sessionId, mode: 'queue', content })
  const log = await waitFor('the turn to end', async () => {
    const history = JSON.stringify(await web.rpc('session.history', { sessionId }))
    return history.includes('"turn/end"') && history
  })
  assert.match(log, /"user\/message".*A prompt to keep.*"turn\/end".*refused.*REMOTE_WORKSPACE/)
})

test('trusted hosts and the source of a notice are what each version expects', () => {
  const hostsWith = (services: object) => trustedHosts({ get: (name) => services[name] } as never)
  assert.deepEqual(hostsWith({ webRuntime: { trustedHosts: ['old'] }, webStartup: {} }), ['old'])
  const later = { webStartup: { trustedHosts: ['new:80'] }, webServer: { host: 'fd00::1' } }
  assert.deepEqual(hostsWith(later), ['new:80', '[fd00::1]'])
  const kinds = [0, 3, 4].map((version) => pluginSource({ header: { version } } as never).kind)
  assert.deepEqual(kinds, ['plugin', 'plugin', 'plugin:farhand'])
})
