// How a run with the `world` row begins and ends.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { createDsh, type LaunchOptions } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Agent } from '../support/model.ts'

const machine = await startMachine({ name: 'devbox', files: { 'a.txt': '' } })
after(() => machine.stop())
const dsh = await createDsh({ machines: [machine] })
const worldRow = (config: string) => `- insert: [{ name: dsh-farhand/world, config: ${config} }]\n`

const REFUSALS: Record<string, [LaunchOptions, RegExp]> = {
  'no address': [{ workspace: ' ' }, /FARHAND_WORKSPACE=devbox:\/srv\/app/],
  'a missing directory': [
    { workspace: 'devbox:/srv/nope' },
    /\/srv\/nope does not exist on devbox; create it/,
  ],
  'a refused login': [{ workspace: 'stranger@devbox:/srv/app' }, /devbox refused/],
  'a misspelt setting': [
    { patch: worldRow('{ login: devbox, cwd: /srv/app, sshOptions: [] }') },
    /sshOptions/,
  ],
  'malformed machines': [
    { patch: '- { id: farhand, config: { machines: [devbox] } }' },
    /only "machines", by name/,
  ],
}

for (const [fault, [options, sentence]] of Object.entries(REFUSALS)) {
  test(`${fault} gets one line, a failing exit and no model request`, async () => {
    const asked = dsh.model.requestCount
    const { code, stdout, stderr } = await dsh.prompt('Go', options)
    assert.match(stderr, /^farhand: .*\n$/)
    assert.match(stderr, sentence)
    assert.deepEqual([code, stdout, dsh.model.requestCount], [1, '', asked])
    assert.deepEqual(dsh.processes(), [])
  })
}

test('a machine declared in the config is reached by name, with its settings', async () => {
  const declared =
    '- { id: farhand, config: { machines: { box: { login: devbox, env: { GREETING: hi } } } } }\n'
  await dsh.headless(
    async (agent) => {
      assert.match(agent.context, /\/home\/dev on the remote machine box /)
      assert.match(await agent.bash('echo $GREETING'), /^hi/)
    },
    { patch: declared + worldRow('{ login: box, cwd: ~ }') },
  )
})

for (const ending of ['exit', 'SIGINT', 'SIGTERM'] as const) {
  test(`${ending} leaves no process on either side`, async () => {
    const signalled = Promise.withResolvers<void>()
    const played = dsh.model.on(ending, async (agent) => {
      await agent.bash('sleep 4321', { run_in_background: true })
      await waitFor('the job', async () => (await machine.exec('pgrep -x sleep')).code === 0)
      if (ending === 'exit') return
      process.kill(dsh.pid, ending)
      await signalled.promise
    })
    await dsh.prompt(ending, { workspace: 'devbox:/srv/app' })
    signalled.resolve()
    await played
    assert.deepEqual(dsh.processes(), [])
    await machine.assertClean()
  })
}

test('with nothing to confine a command, it is refused and the fixes are named', async (t) => {
  const bare = await startMachine({ name: 'bare', hide: ['bwrap', 'perl'] })
  t.after(() => bare.stop())
  const hub = await createDsh({ machines: [bare] })
  await hub.headless(
    async (agent) => {
      assert.match(await agent.bash('touch ran'), /^Error: [^]*bare[^]*bwrap is not installed/)
      assert.match(await agent.call('write', { file_path: 'a.txt', content: 'a' }), /Created/)
    },
    { workspace: 'bare:/srv/app' },
  )
  assert.equal(await bare.exists('/srv/app/ran'), false)
})

test('a corrupt list of machines leaves local sessions alone, headless and in the web', async (t) => {
  const hub = await createDsh()
  mkdirSync(join(hub.dshHome, 'farhand'))
  writeFileSync(join(hub.dshHome, 'farhand/machines.json'), '{ cut off')
  const script = async (agent: Agent) => assert.match(await agent.bash('echo local'), /^local/)
  const patch = '- { id: farhand, config: { machines: { box: { login: 127.0.0.1 } } } }'
  await hub.headless(script, { patch })
  const web = await hub.web({ patch })
  t.after(() => web.stop())
  await web.turn(await web.session(hub.cwd), script)
})

test('a changed host key stops the run', async () => {
  await machine.changeHostKey()
  const asked = dsh.model.requestCount
  const { code, stderr } = await dsh.prompt('Go', { workspace: 'devbox:/srv/app' })
  assert.match(stderr, /^farhand: .*host key.*\n$/)
  assert.deepEqual([code, dsh.model.requestCount], [1, asked])
})
