// The browser's route on real dsh web, without a browser.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../../src/dsh/anchors.ts'
import type { Api } from '../../../src/dsh/web/api.ts'
import { BLANK_DRAFT, type Snapshot } from '../../../src/dsh/web/protocol.ts'
import { mustRun, waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import { callPlugin } from '../../support/web-page.ts'

const METHODS = [
  ...'watch connect disconnect answer decline listFolders makeFolder recentPlaces'.split(' '),
  ...'addWorkspace place preview aliases draftOf spread test save remove makeDefault'.split(' '),
  ...'watchSightings run openForward closeForward stopRun answerAboutSandbox'.split(' '),
  ...'listJobs readJobLog stopJob removeJob countAdoptable adoptForwards resumeForward'.split(' '),
]

const [devbox, locked] = await Promise.all([
  startMachine({ roundTripMs: 0, files: { '~/notes.txt': 'x', 'logo.png': Buffer.alloc(9) } }),
  startMachine({ name: 'locked', password: 'sesame' }),
])
const dsh = await createDsh({ machines: [devbox, locked] })
// Stands in for the login of later versions of dsh.
const login = join(dsh.folder, 'login.mjs')
writeFileSync(
  login,
  `export const inject = ['connection']
  export function apply(ctx) {
    ctx.connection[Symbol.for('cordis.original')].requestRejection = ({ headers }) =>
      headers.cookie === 'expired' ? 401 : undefined
  }`,
)
const patch = `
- insert: [{ id: login, name: ${JSON.stringify(login)} }]
- id: farhand
  config: { machines: { declared: { login: devbox } } }
- id: web-runtime
  config: { printUrl: true, openBrowser: false, trustedHosts: [hub.example] }`
const web = await dsh.web({ patch })
after(async () => {
  await web.stop()
  await Promise.all([devbox.stop(), locked.stop()])
})

const call = <Method extends keyof Api>(method: Method, input: Parameters<Api[Method]>[0]) =>
  callPlugin(web, method, input)
const until = <T>(what: string, find: (state: Snapshot) => T) =>
  waitFor(what, async () => find(await call('watch', { seen: '' })))
const save = (boxes: object, opened = BLANK_DRAFT) =>
  call('save', { opened, draft: { ...opened, ...boxes }, trialId: '' })
const connected = (id: string) =>
  until('the link', ({ machines }) => machines.some((one) => one.id === id && one.sandbox))
const { id } = await until('the declared machine', ({ machines }) => machines[0])

async function status(method: string, headers: object, body = '{}'): Promise<number> {
  const sent = request(`${web.url}/farhand/${method}`, {
    method: 'POST',
    agent: false,
    headers: { 'content-type': 'application/json', connection: 'keep-alive', ...headers },
  })
  const [response] = await once(sent.end(body), 'response')
  sent.on('error', () => {}).destroy()
  return response.statusCode
}

test('every method refuses a foreign Host or Origin, and a body over 1 MiB', async () => {
  const large = JSON.stringify({ padding: 'x'.repeat(1024 * 1024) })
  for (const method of METHODS) {
    const statuses = [
      await status(method, { host: 'other.example' }),
      await status(method, { host: '127.0.0.1.other.example' }),
      await status(method, { origin: 'http://other.example' }),
      await status(method, { origin: 'http://127.0.0.1:1' }),
      await status(method, { origin: 'null' }),
      await status(method, { 'sec-fetch-site': 'cross-site' }),
      await status(method, {}, large),
      await status(method, { 'transfer-encoding': 'chunked' }, large),
      await status(method, { 'content-type': 'text/plain' }),
      await status(method, {}, '[]'),
    ]
    assert.deepEqual(statuses, [403, 403, 403, 403, 403, 403, 413, 413, 415, 400], method)
  }
})

test('where dsh has a login, every method needs it', async () => {
  for (const method of METHODS)
    assert.equal(await status(method, { cookie: 'expired' }), 401, method)
})

test('a host that dsh trusts gets sessions, but not settings', async () => {
  const trusted = { host: 'hub.example:8080', origin: 'http://hub.example:8080' }
  assert.equal(await status('watch', trusted, '{"seen":""}'), 200)
  assert.equal(await status('aliases', trusted), 403)
})

test('a listing takes one round trip, and a huge one is not paged', async () => {
  await devbox.sh('mkdir big; cd big; seq 20000 | xargs mkdir; touch file; ln -s 1 link')
  await call('connect', { id })
  await connected(id)
  devbox.proxy.roundTripMs = 40
  const trips = async (path: string) => {
    const before = devbox.proxy.roundTrips
    return { ...(await call('listFolders', { id, path })), trips: devbox.proxy.roundTrips - before }
  }
  // A heartbeat may fall within one try.
  const best = async (path: string) =>
    [await trips(path), await trips(path), await trips(path)].sort((a, b) => a.trips - b.trips)[0]!
  const big = await best('/srv/app/big/')
  assert.equal(big.folders.length, 20_001)
  // The proxy also counts ssh's window updates during a long reply, which nothing waits for.
  assert(big.trips <= 3, `${big.trips} round trips`)
  assert.deepEqual([big.folders[9], big.folders.at(-1)], ['10', 'link'])
  const home = await best('~/..')
  assert.deepEqual([home.trips, home.path, home.folders], [1, '/home', ['dev']])
  devbox.proxy.roundTripMs = 0
})

test('bad paths and names are refused by cause', async () => {
  await assert.rejects(call('listFolders', { id, path: '/nowhere' }), /not found/)
  await assert.rejects(call('addWorkspace', { id, path: '~/notes.txt' }), /is a file/)
  await assert.rejects(call('makeFolder', { id, parent: '/srv/app', name: '../x' }), /no slash/)
  await assert.rejects(call('makeFolder', { id, parent: '/', name: 'x' }), /denied|read-only/i)
  await assert.rejects(call('remove', { id, withWorkspaces: true }), /configuration/)
  await assert.rejects(save({ host: 'devbox', name: 'Declared' }), /already a machine/)
})

test('a preview is bounded, and knows folders, binary files and pipes', async () => {
  await devbox.sh('seq 200000 >long.txt; mkfifo pipe; head -c 9 /dev/zero >zeros.bin')
  const cwd = await call('addWorkspace', { id, path: '/srv/app' })
  const preview = (name: string) => call('preview', { cwd, path: `${cwd}/${name}` })
  const long = await preview('long.txt')
  assert.deepEqual(
    [long.path, long.text?.length, long.truncated],
    ['/srv/app/long.txt', 262_144, true],
  )
  assert.match((await preview('.')).text!, /^big\/\nlogo.png\n/)
  assert.equal((await preview('zeros.bin')).kind, 'binary')
  await assert.rejects(preview('pipe'), /not a regular file/)
  await assert.rejects(call('preview', { cwd: dsh.cwd, path: '/etc/hostname' }), /not on a remote/)
})

test('a download is whole, is never a page, and needs the address that a preview gave', async () => {
  await devbox.sh('head -c 3000000 /dev/urandom >"模型 it\'s.html"')
  const cwd = await call('addWorkspace', { id, path: '/srv/app' })
  const { url } = await call('preview', { cwd, path: "模型 it's.html" })
  const response = await fetch(web.url + url)
  assert(Buffer.from(await response.arrayBuffer()).equals(await devbox.readBytes("模型 it's.html")))
  assert.equal(response.headers.get('content-type'), 'application/octet-stream')
  assert.match(response.headers.get('content-disposition')!, /^attachment; .*%20it%27s\.html$/)
  assert.match(response.headers.get('content-security-policy')!, /^sandbox;/)
  assert.equal((await fetch(`${web.url}/farhand/download?guess`)).status, 404)
  assert.equal(await status(url!.replace('/farhand/', ''), { host: 'other.example' }), 403)
})

test('a key’s passphrase is asked once and remembered', async () => {
  const key = join(dsh.tmp, 'key')
  copyFileSync(join(devbox.folder, 'key'), key)
  await mustRun(['ssh-keygen', '-p', '-P', '', '-N', 'long phrase', '-f', key])
  const options = `-o UserKnownHostsFile=${join(dsh.tmp, 'hosts')}`
  const keyed = await save({ host: `dev@127.0.0.1:${devbox.port}`, name: 'keyed', key, options })
  await call('connect', { id: keyed })
  for (const [kind, text] of [
    ['host-key', 'yes'],
    ['passphrase', 'long phrase'],
  ] as const) {
    const question = await until(kind, ({ questions }) =>
      questions.find((one) => one.kind === kind),
    )
    await call('answer', { id: question.id, text, remember: true })
  }
  await connected(keyed)
  await call('disconnect', { id: keyed })
  assert.equal(
    (await call('run', { id: keyed, command: 'hostname', runId: '' })).stdout,
    'devbox\n',
  )
})

test('a declined password fails the link, and tries no login', async () => {
  const lockedId = await save({ host: 'locked' })
  await call('connect', { id: lockedId })
  await call('decline', await until('the question', ({ questions }) => questions[0]))
  const failed = await until('the failure', ({ machines }) =>
    machines.find((one) => one.state === 'failed'),
  )
  assert.equal(failed.fault?.code, 'needs-person')
  assert.doesNotMatch(locked.sshdLog(), /Failed password/)
})

test('a saved password serves headless dsh too, and goes when the command removes its machine', async () => {
  const { machines } = await call('watch', { seen: '' })
  const { id } = machines.find(({ name }) => name === 'locked')!
  await save({ password: 'sesame' }, (await call('draftOf', { id })).draft)
  await dsh.headless(async (agent) => assert.match(await agent.bash('hostname'), /^locked/), {
    workspace: 'locked:/srv/app',
  })
  await call('run', { id, command: 'true', runId: '' })
  assert.equal((await dsh.farhand(['remove', 'locked'])).code, 0)
  const credentials = join(dsh.dshHome, '.credentials.yaml')
  await waitFor('the password to go', () => !readFileSync(credentials, 'utf8').includes('sesame'))
  await waitFor('the login to end', () => locked.processes().length === 0)
})

test('a password goes at the next start, if no dsh saw its machine removed', async () => {
  await save({ host: 'locked', password: 'sesame' })
  await web.stop()
  assert.equal((await dsh.farhand(['remove', 'locked'])).code, 0)
  const credentials = () => readFileSync(join(dsh.dshHome, '.credentials.yaml'), 'utf8')
  assert.match(credentials(), /sesame/)
  await web.start()
  await waitFor('the password to go', () => !credentials().includes('sesame'))
})

test('the workspace of a headless run on an unsaved login can be used, and lists no machine', async () => {
  const login = 'unsaved'
  const config = join(dsh.home, '.ssh/config')
  const direct = readFileSync(devbox.sshConfig, 'utf8')
    .replace('Host devbox', `Host ${login}`)
    .replace(/Port \d+/, `Port ${devbox.port}\n  StrictHostKeyChecking accept-new`)
  writeFileSync(config, direct + readFileSync(config, 'utf8'))
  await dsh.headless(() => {}, { workspace: `${login}:/srv/app` })
  const anchors = new Anchors(join(dsh.dshHome, 'farhand')).list()
  const { anchor } = anchors.find(({ machineName }) => machineName === login)!

  const session = await web.session(anchor)
  await call('place', { cwd: anchor })
  await web.turn(session, async (agent) => {
    assert.match(await agent.bash('hostname'), /^devbox/)
    assert.match(await agent.call('machine_copy', { from: 'logo.png', to: 'copy.png' }), /1 file/)
  })
  const { machines, recalled } = await call('watch', { seen: '' })
  assert(machines.every(({ name }) => name !== login))
  assert.equal(recalled.find(({ name }) => name === login)?.state, 'connected')
  assert.match(JSON.stringify(await web.rpc('workspace.list')), /unsaved: app/)
})
