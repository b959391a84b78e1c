import assert from 'node:assert/strict'
import { copyFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { remoteForwardsOf } from '../../src/forwards/adopt.ts'
import { Forwards } from '../../src/forwards/forwards.ts'
import { listeningAddresses } from '../../src/forwards/reverse.ts'
import { parseDestination, urlOf, type Route } from '../../src/forwards/route.ts'
import { SavedForwards } from '../../src/forwards/saved.ts'
import {
  CHECKOUT,
  freePort,
  listenOnLoopback,
  mustRun,
  tempFolder,
  waitFor,
} from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { addMachine, machines, worlds } from '../transfer/support.ts'

// Test machines share the hub's network, so one server stands for a service at either end.
const serve = () =>
  createServer((_request, response) =>
    response.setHeader('connection', 'close').end('served'),
  ).unref()
const served = await listenOnLoopback(serve())
const socketFolder = tempFolder('socket')
serve().listen({ path: join(socketFolder, 'app.sock'), writableAll: true })
await mustRun(['chmod', '755', socketFolder])

const { remote, world } = await addMachine('devbox', {
  roundTripMs: 0,
  share: { '/opt/sockets': socketFolder },
  sshConfig: 'GatewayPorts yes',
})
const { machine } = world
const alone = await machines.add('alone', {
  login: 'devbox',
  sshArgs: remote.sshArgs,
  multiplex: false,
})
const forwards = new Forwards(machines, worlds)
after(() => forwards.closeAll())

const local = (to: string | number, port = 0): Route => ({
  kind: 'local',
  port,
  to: parseDestination(String(to)),
})
const reverse = (port: number, to = served): Route => ({
  kind: 'reverse',
  port,
  to: parseDestination(String(to)),
})
const page = (route: Route) =>
  fetch(urlOf(route)).then(
    (response) => response.text(),
    () => undefined,
  )
const listeners = async (port: number) =>
  (await mustRun(['ss', '-Hltn', `sport = :${port}`])).stdout.match(/\S+:\d+/g) ?? []
const stateIs = (state: string) =>
  waitFor(state, () => forwards.list().every((forward) => forward.state === state))

test(
  'forwards listen on loopback alone, in either direction, and are back after a cut',
  needs('ss'),
  async () => {
    const opened = []
    for (const each of [machine, alone]) {
      for (const route of [local(served), reverse(await freePort())]) {
        opened.push(await forwards.open({ machine: each, route }))
      }
    }
    assert.equal((await forwards.open({ machine, route: local(served) })).key, opened[0].key)
    for (const { route } of opened) {
      assert.equal(await page(route), 'served')
      assert.deepEqual(await listeners(route.port), [`127.0.0.1:${route.port}`])
    }

    remote.proxy.refusing = true
    remote.proxy.cut()
    await stateIs('waiting')
    remote.proxy.refusing = false
    await stateIs('open')
    for (const { route } of opened) assert.equal(await page(route), 'served')

    await world.link.disconnect()
    assert.equal(forwards.list()[0].state, 'disconnected')
    await world.connect()
    await stateIs('open')
    for (const { key, route } of opened) {
      await forwards.close(key)
      assert.equal(await page(route), undefined)
    }
    assert.deepEqual(forwards.list(), [])
  },
)

test('a forward leads to another host or a socket, as the machine sees it', async () => {
  await remote.sh('echo 127.0.0.1 db.there >>/etc/hosts', { root: true })
  for (const to of [`db.there:${served}`, '/opt/sockets/app.sock']) {
    const { key, route } = await forwards.open({ machine, route: local(to) })
    assert.equal(await page(route), 'served')
    await forwards.close(key)
  }
})

test('bad and busy ports are refused by name', async () => {
  assert.throws(() => local(70000), /from 1 to 65535, not "70000"/)
  for (const to of ['a b:80', '-oProxyCommand=x:80', '/a:b'])
    assert.throws(() => local(to), { code: 'forward-bad-destination' })
  await assert.rejects(
    forwards.open({ machine, route: local(served, served) }),
    /in use on this computer/,
  )
  await assert.rejects(forwards.open({ machine, route: reverse(served) }), /in use on devbox/)
  await assert.rejects(forwards.close('1'), /No forward listens on port 1/)
})

test('a forward that sshd prohibits is refused, and one to an idle port is not', async () => {
  const shut = await addMachine('shut', { sshdConfig: 'AllowTcpForwarding no' })
  const settings = { login: 'shut', sshArgs: shut.remote.sshArgs, multiplex: false }
  const port = await freePort()
  for (const machine of [shut.world.machine, await machines.add('shut-alone', settings)]) {
    for (const route of [local(served, port), reverse(port)]) {
      await assert.rejects(forwards.open({ machine, route }), /AllowTcpForwarding/)
    }
  }
  assert.deepEqual(forwards.list(), [])
  const idle = await forwards.open({ machine, route: local(await freePort(), port) })
  assert.equal(idle.state, 'open')
  await forwards.close(idle.key)
})

test('a reverse forward that sshd would open to its network is refused', needs('ss'), async () => {
  const open = await addMachine('open', { sshdConfig: 'GatewayPorts yes' })
  const route = reverse(await freePort())
  await assert.rejects(forwards.open({ machine: open.world.machine, route }), {
    code: 'forward-exposed',
  })
  await waitFor('the port to close', async () => (await listeners(route.port)).length === 0)
})

test("listeners are found in netstat's tables too", () => {
  const mac =
    'tcp4  0  0  127.0.0.1.3128   *.*   LISTEN\ntcp46  0  0  *.3128  *.*  LISTEN\ntcp4  0  0  10.0.0.2.3128  10.0.0.9.50000  ESTABLISHED\n'
  assert.deepEqual(listeningAddresses(mac, 3128), ['127.0.0.1', '*'])
  const windows =
    '  TCP    0.0.0.0:3128    0.0.0.0:0    ABHÖREN\r\n  TCP    127.0.0.1:31280    0.0.0.0:0    ABHÖREN\r\n'
  assert.deepEqual(listeningAddresses(windows, 3128), ['0.0.0.0'])
})

test(
  "a proxy's credential is only in a private file there, and it never leads to the hub",
  needs('curl'),
  async () => {
    const port = await freePort()
    const status = await forwards.open({ machine, route: { kind: 'proxy', port } })
    const file = status.settingsFile!
    assert.equal(await remote.sh(`stat -c %a ${file}`), '600\n')
    const [secret] = /[0-9a-f]{32}/.exec(await remote.sh(`cat ${file}`))!
    assert.ok(!JSON.stringify(forwards.list()).includes(secret))
    const curl = `curl -s --noproxy '' -w '%{http_code}' http://localhost:${served}/`
    assert.match(await remote.sh(`. ${file}; ${curl}`), /not on the public internet.\n403$/)
    assert.match(await remote.sh(`http_proxy=http://127.0.0.1:${port} ${curl}`), /407$/)
    await forwards.close(status.key)
    assert.equal((await remote.exec(`test -e ${file}`)).code, 1)
  },
)

test("an alias's RemoteForward lines are adopted, but for those that would expose more", async () => {
  const lines = [
    '8080 localhost:80',
    'localhost:8081 /run/x.sock',
    '0.0.0.0:8082 localhost:80',
    '1080',
  ]
  const sshArgs = lines.flatMap((line) => ['-o', `RemoteForward=${line}`])
  const { routes, passedOver } = await remoteForwardsOf({
    ...machine,
    sshArgs: [...machine.sshArgs, ...sshArgs],
  })
  assert.deepEqual(routes, [
    reverse(8080, 80),
    { kind: 'reverse', port: 8081, to: { socket: '/run/x.sock' } },
  ])
  assert.match(passedOver.join('\n'), /^.*8082.*loopback\n.*1080.*--proxy$/)
})

test('a saved forward returns with the next owner, once its machine can be reached', async () => {
  const { key, route } = await forwards.open({ machine, route: local(served), save: true })
  await forwards.closeAll()
  assert.deepEqual([forwards.list()[0].state, await page(route)], ['saved', undefined])
  assert.equal(statSync(join(machines.home, 'forwards.json')).mode & 0o077, 0)

  await world.link.disconnect()
  await forwards.restore()
  await stateIs('open')
  assert.equal(await page(route), 'served')
  await forwards.close(key)
  assert.deepEqual(forwards.list(), [])
})

test('saved forwards of format 1 open, and a damaged file says where', () => {
  const home = tempFolder('forwards')
  copyFileSync(join(CHECKOUT, 'test/fixtures/forwards-1.json'), join(home, 'forwards.json'))
  assert.deepEqual(
    [...new SavedForwards(home).read().keys()],
    ['15432', '3fa91c0de2b7:8080', '3fa91c0de2b7:3128'],
  )
  writeFileSync(
    join(home, 'forwards.json'),
    '{"version":1,"forwards":[{"machineId":"a","route":{"kind":"local","port":1}}]}',
  )
  assert.throws(
    () => new SavedForwards(home).read(),
    /forwards\.json.*forwards\[0\]\.route.*to is missing/,
  )
})

test('removing a machine closes its forwards', async () => {
  const port = await freePort()
  const { route } = await forwards.open({ machine, route: local(served, port), save: true })
  assert.equal(route.port, port)
  await machines.remove('devbox')
  await waitFor('the port to close', async () => (await page(route)) === undefined)
  assert.deepEqual([forwards.list(), new SavedForwards(machines.home).read().size], [[], 0])
})
