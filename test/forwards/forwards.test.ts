import assert from 'node:assert/strict'
import { createServer } from 'node:http'
import { after, test } from 'node:test'
import { Forwards } from '../../src/forwards/forwards.ts'
import { freePort, listenOnLoopback, mustRun, waitFor } from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { addMachine, machines, worlds } from '../transfer/support.ts'

const { remote, world } = await addMachine('devbox', { roundTripMs: 0 })
const { machine } = world
const server = createServer((_request, response) =>
  response.setHeader('connection', 'close').end('served'),
)
const remotePort = await listenOnLoopback(server.unref())
const forwards = new Forwards(machines, worlds)
after(() => forwards.closeAll())

const page = (url: string) =>
  fetch(url).then(
    (response) => response.text(),
    () => undefined,
  )

test('a forward listens on loopback alone, and is back after a cut', needs('ss'), async () => {
  const { url, localPort } = await forwards.open({ machine, remotePort })
  assert.equal(await page(url), 'served')
  const { stdout } = await mustRun(['ss', '-Hltn', `sport = :${localPort}`])
  assert.deepEqual(stdout.match(/\S+:\d+/g), [`127.0.0.1:${localPort}`])
  assert.equal((await forwards.open({ machine, remotePort })).localPort, localPort)

  remote.proxy.refusing = true
  remote.proxy.cut()
  await waitFor('the drop to show', () => forwards.list()[0]!.state === 'waiting')
  remote.proxy.refusing = false
  await waitFor('the forward to return', () => forwards.list()[0]!.state === 'open')
  assert.equal(await page(url), 'served')

  await forwards.close(localPort)
  assert.equal(await page(url), undefined)
  assert.deepEqual(forwards.list(), [])
})

test('bad and busy ports are refused by name', async () => {
  await assert.rejects(forwards.open({ machine, remotePort: 70000 }), /from 1 to 65535, not 70000/)
  await assert.rejects(forwards.open({ machine, remotePort, localPort: remotePort }), /is in use/)
  await assert.rejects(forwards.close(1), /No forward listens on port 1/)
})

test('a forward that sshd prohibits is refused, and one to an idle port is not', async () => {
  const shut = await addMachine('shut', { sshdConfig: 'AllowTcpForwarding no' })
  const alone = await machines.add('alone', {
    login: 'shut',
    sshArgs: shut.remote.sshArgs,
    multiplex: false,
  })
  const localPort = await freePort()
  for (const machine of [shut.world.machine, alone]) {
    await assert.rejects(forwards.open({ machine, remotePort, localPort }), /AllowTcpForwarding/)
  }
  assert.deepEqual(forwards.list(), [])
  const idle = await forwards.open({ machine, remotePort: await freePort(), localPort })
  assert.equal(idle.state, 'open')
  await forwards.close(localPort)
})

test('removing a machine closes its forwards', async () => {
  const localPort = await freePort()
  const { url } = await forwards.open({ machine, remotePort, localPort })
  assert.equal(url, `http://127.0.0.1:${localPort}/`)
  await machines.remove('devbox')
  await waitFor('the port to close', async () => (await page(url)) === undefined)
  assert.deepEqual(forwards.list(), [])
})
