// What the ssh layer's modes come to once a World works over them.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { parseMachineSettings } from '../../src/machines/machine.ts'
import { World } from '../../src/world/world.ts'
import { mustRun, waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { answering, startAgent } from './dialling.ts'

async function start(t, options, settings = {}, asker?) {
  const machine = await startMachine(options)
  const parsed = parseMachineSettings({ login: 'devbox', sshArgs: machine.sshArgs, ...settings })
  const world = new World({ ...parsed, id: '0', name: 'devbox', source: 'saved' }, () => asker)
  t.after(() => world.close().then(() => machine.stop()))
  const sh = async (script) => String((await world.processes.run(['sh', '-c', script])).stdout)
  return { machine, world, sh }
}

const times = (count, action) => Array.from({ length: count }, (_, index) => action(index))

for (const [mode, sshdConfig, multiplex] of [
  ['no multiplexing', '', false],
  ['MaxSessions 1', 'MaxSessions 1', true],
  ['MaxSessions 2', 'MaxSessions 2', true],
] as const) {
  test(`with ${mode}, 30 calls, a job and Stop take one login and one question`, async (t) => {
    const asker = answering('pw')
    const options = { password: 'pw', sshdConfig, roundTripMs: 30 }
    const { machine, world, sh } = await start(t, options, { multiplex }, asker)
    const stop = new AbortController()
    const job = world.processes.run(['sleep', '600'], { signal: stop.signal }).catch(() => {})
    const sleeping = () => machine.processes().some(({ command }) => command === 'sleep 600')
    await waitFor('the job', sleeping)

    assert.deepEqual(await Promise.all(times(30, (n) => sh(`printf ${n}`))), times(30, String))
    stop.abort()
    await job
    await waitFor('the job to end', () => !sleeping())
    assert.deepEqual([machine.loginCount(), asker.questions.length], [1, 1])
  })
}

test('a forwarded agent still answers after a reconnect', async (t) => {
  await startAgent(t)
  const sshConfig = 'ForwardAgent yes\nIdentityAgent SSH_AUTH_SOCK'
  const { machine, sh } = await start(t, { sshConfig, roundTripMs: 0 })
  await mustRun(['ssh-add', join(machine.folder, 'key')])

  assert.match(await sh('ssh-add -l'), /ED25519/)
  machine.proxy.cut()
  await waitFor('a second login', () => machine.loginCount() === 2)
  assert.match(await sh('ssh-add -l'), /ED25519/)
})
