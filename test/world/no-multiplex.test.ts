// As on a Windows hub, whose ssh has no ControlMaster.
import assert from 'node:assert/strict'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { assertOneRoundTripEach } from '../support/steps.ts'
import { FULL_ACCESS, runScript, spawnScript, worldOn } from '../support/world.ts'

test('work with a piped command and a terminal takes three logins and one question', async (t) => {
  const machine = await startMachine({ password: 'secret' })
  let questions = 0
  const world = worldOn(machine, { multiplex: false }, async () => (questions++, 'secret'))
  t.after(() => world.close().then(() => machine.stop()))
  spawnScript(world, 'sleep 600')
  await Promise.all(
    Array.from({ length: 20 }, async (_, n) => {
      const ref = await world.files.resolve(`/srv/app/${n}`)
      await world.files.writeText(ref, `text ${n}`, undefined, FULL_ACCESS)
      assert.equal((await runScript(world, `cat ${n}`)).stdout, `text ${n}`)
    }),
  )
  assert.equal(machine.loginCount(), 1)
  const stdio = { stdin: 'ignore', stdout: 'pipe', stderr: 'pipe' }
  assert.equal(await text(spawnScript(world, 'cat 7', { stdio }).stdout!), 'text 7')
  const terminal = await world.spawnTerminal({
    argv: ['cat', '8'],
    cwd: '/srv/app',
    rows: 5,
    cols: 20,
    graceMs: 300,
  })
  assert.equal(await text(terminal.output), 'text 8')
  assert.deepEqual([machine.loginCount(), questions], [3, 1])
})

test('a session takes one login, and each step one round trip', async (t) => {
  const machine = await startMachine({ roundTripMs: 60, files: { 'a/b/file.txt': 'one' } })
  t.after(() => machine.stop())
  const dsh = await createDsh({ machines: [machine] })
  assert.equal((await dsh.farhand(['add', 'devbox', '--set', 'multiplex=false'])).code, 0)
  await dsh.headless(
    async (agent) => {
      assert(!dsh.processes().some(({ command }) => /ControlMaster=yes/.test(command)))
      await assertOneRoundTripEach(agent, machine, 'bash')
    },
    { workspace: 'devbox:/srv/app' },
  )
  assert.equal(machine.loginCount(), 1)
})
