// Workspaces one step past the login, with real sudo and real Podman.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { after, describe, test } from 'node:test'
import { listContainers } from '../../src/machines/containers.ts'
import { parseMachineSettings } from '../../src/machines/machine.ts'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { fileNeeds } from '../support/needs.ts'
import { SUDO_PASSWORD, WITH_PODMAN, WITH_SUDO } from '../support/places.ts'
import { roundTripsOf } from '../support/steps.ts'
import { runScript, worldOn } from '../support/world.ts'
import { answering, dial, dialFailure, failure, finish, SHELL } from './dialling.ts'

fileNeeds('sudo', 'podman', 'runc', 'script')
const [shared, host] = await Promise.all([
  startMachine({ ...WITH_SUDO, roundTripMs: 0 }),
  startMachine({ ...WITH_PODMAN, roundTripMs: 0 }),
])
const podman = (words) => host.sh(`podman ${words}`, { root: true })
after(async () => {
  await podman('rm --force app')
  await Promise.all([shared.stop(), host.stop()])
})

function entering(machine, enter, changes = {}) {
  return { ...machine.target, enter: parseMachineSettings({ login: 'a', enter }).enter, ...changes }
}

function worldIn(t, machine, enter) {
  const world = worldOn(machine, { enter })
  t.after(() => world.close())
  return world
}

for (const [enter, machine, sharesNetwork] of [
  ['sudo -u dev', shared, true],
  ['sudo -iu dev', shared, true],
  ['su - dev', host, true],
  ['podman exec -it -u dev app bash', host, false],
] as const) {
  describe(enter, () => {
    test('every channel is in the place, and carries any bytes', async (t) => {
      for (const multiplex of [true, false]) {
        const connection = await dial(t, entering(machine, enter, { multiplex }))
        assert.equal(connection.sharesNetwork, sharesNetwork)
        const input = randomBytes(1 << 20)
        const start = { command: 'printf READY; id -un; cat', input, marker: 'READY' }
        const channel = await connection.open(start)
        channel.stdin.end()
        assert((await buffer(channel.stdout)).equals(Buffer.concat([Buffer.from('dev\n'), input])))
        assert.equal(await finish(connection.first, 'id -un; pwd'), 'dev\n/home/dev\n')
      }
    })

    test('a terminal there is its own, and can be resized and interrupted', async (t) => {
      const world = worldIn(t, machine, enter)
      const spec = { argv: ['bash', '--norc'], cwd: '/srv/app', rows: 24, cols: 80, graceMs: 1500 }
      const terminal = await world.spawnTerminal(spec)
      let screen = ''
      terminal.output.on('data', (chunk) => (screen += chunk))
      await terminal.resize(101, 31)
      await terminal.write('echo "$(stty size) $(stat -c %U "$(tty)") $TERM"; sleep 600\n')
      await waitFor('the size', () => /31 101 dev \w/.test(screen))
      const sleeps = () => machine.processes().some(({ command }) => command === 'sleep 600')
      await waitFor('the command', sleeps)
      await terminal.write('\x03')
      await waitFor('its end', () => !sleeps())
      await terminal.write('exit 7\n')
      assert.equal((await terminal.done).exitCode, 7)
    })

    test('a command outlives a dropped link, and closing leaves nothing', async (t) => {
      const world = worldIn(t, machine, enter)
      const script = 'touch waits; until [ -e go ]; do sleep 0.1; done; rm waits go; id -un'
      const result = runScript(world, script)
      await waitFor('the command', () => machine.exists('waits'))
      machine.proxy.cut()
      await machine.sh('touch go')
      assert.equal((await result).stdout, 'dev\n')
      await world.close()
      await machine.assertClean(/\.bash_history$/)
    })
  })
}

test("sudo's password is asked once for all channels, and reaches no command", async (t) => {
  for (const multiplex of [true, false]) {
    const asker = answering('typo', SUDO_PASSWORD)
    const connection = await dial(t, entering(shared, 'sudo', { multiplex }), asker)
    for (const channel of [await connection.open(SHELL), connection.first]) {
      assert.equal(await finish(channel, 'id -un'), 'root\n')
    }
    assert.deepEqual(await asker.verdicts(), ['refused', 'accepted'])
    const { kind, prompt } = asker.questions[0]
    assert.deepEqual([kind, prompt], ['sudo', '[sudo] password for ops: '])
  }
})

test('what stops sudo is named', async () => {
  const target = entering(shared, 'sudo')
  const nobody = await dialFailure(target)
  assert.deepEqual([nobody.code, nobody.values.asked], ['needs-person', 'sudo'])
  const asker = answering('a', 'b', 'c')
  assert.equal((await dialFailure(target, asker)).code, 'wrong-answer')
  assert.deepEqual(await asker.verdicts(), ['refused', 'refused', 'refused'])
  const forbidden = await dialFailure(entering(shared, 'sudo -u daemon'), answering(SUDO_PASSWORD))
  assert.match(forbidden.message, /`sudo -u daemon` failed \(Sorry, user ops is not allowed/)
})

test('an `enter` that fails or waits never falls back to the login', async () => {
  const missing = await dialFailure(entering(shared, 'no-such-program app'))
  assert.deepEqual([missing.code, missing.retryable], ['enter-failed', false])
  assert.match(missing.message, /no-such-program: not found/)
  const waiting = await dialFailure(entering(shared, 'su - dev', { connectTimeoutSeconds: 3 }))
  assert.match(waiting.message, /led nowhere within 3 s \(Password:\)/)
})

test('a place with no `script` refuses a terminal, and says what it needs', async (t) => {
  const connection = await dial(t, entering(shared, 'env PATH=/nowhere'), undefined, {
    ...SHELL,
    command: '/bin/sh',
  })
  assert.equal((await failure(connection.open({ ...SHELL, tty: true }))).code, 'no-terminal')
})

test('a command in a container takes one round trip', async (t) => {
  t.after(() => (host.proxy.roundTripMs = 0))
  const world = worldIn(t, host, 'podman exec -i -u dev app')
  await runScript(world, 'true')
  host.proxy.roundTripMs = 1000
  const trips = await roundTripsOf(host, () => runScript(world, 'true'))
  assert.equal(trips, 1)
})

test("the command line works in an alias's container, and not on its host", async () => {
  const dsh = await createDsh({ machines: [host] })
  const config = join(dsh.home, '.ssh/config')
  const alias = 'Host devbox\nRemoteCommand podman exec -it app bash\n'
  writeFileSync(config, alias + readFileSync(config, 'utf8'))
  writeFileSync(join(dsh.cwd, 'sent'), 'by copy')
  assert.equal((await dsh.farhand(['cp', 'sent', 'devbox:/run/sent'])).code, 0)
  assert.equal((await dsh.farhand(['exec', 'devbox', 'cat /run/sent'])).stdout, 'by copy')
  assert.equal(await host.exists('/run/sent'), false)
})

test('a stopped container is named, and reconnected once it runs again', async (t) => {
  const login = worldIn(t, host, [])
  const enter = ['podman', 'exec', '-i', 'app']
  assert.deepEqual(await listContainers(login), [{ name: 'app', image: '', enter }])
  const world = worldIn(t, host, enter)
  assert.equal((await runScript(world, 'test -e /run/.containerenv')).exitCode, 0)

  await podman('stop app')
  await waitFor('the fault', () => world.link.error?.code === 'container-stopped')
  assert.match(world.link.error.message, /The container of devbox is not running/)
  assert.deepEqual(await listContainers(login), [])
  await podman('start app')
  await waitFor('the link', () => world.link.state === 'connected')
  assert.equal((await runScript(world, 'test -e /run/.containerenv')).exitCode, 0)
})
