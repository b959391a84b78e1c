import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import type { Agent } from '../../support/model.ts'

const gpu = await startMachine({ name: 'gpu', roundTripMs: 0 })
after(() => gpu.stop())
const [tonight, tomorrow] = await Promise.all([
  createDsh({ machines: [gpu] }),
  createDsh({ machines: [gpu] }),
])
const there = { workspace: 'gpu:/srv/app' }
const job = (agent: Agent, action: string, more = {}) =>
  agent.call('machine_job', { action, ...more })
const until = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`

test('a job runs on after dsh and the link have gone, and a dsh with another home reports it', async () => {
  const command = `touch ~/outside; printf '10%%\\r50%%\\r100%%\\n'; ${until('morning')}; seq 9000; exit 4`
  const first = await tonight.headless(async (agent) => {
    assert.match(agent.context, /background jobs on a machine end when dsh does/)
    assert.equal(
      await job(agent, 'start', { name: 'train', command }),
      'Started gpu:train in /srv/app.',
    )
    assert.match(
      await job(agent, 'wait', { name: 'train', timeout_seconds: 1 }),
      /^gpu:train \(running/,
    )
  }, there)
  assert.match(first.stderr, /gpu:train \(running/)
  gpu.proxy.cut()
  await gpu.write('morning', '')
  await waitFor(
    'the job to end',
    () => !gpu.processes().some(({ command }) => command.includes('morning')),
  )

  await tomorrow.headless(async (agent) => {
    assert.match(agent.context, /gpu:train \(exit 4 after \d+ s\): touch/)
    assert.match(
      await job(agent, 'read', { name: 'gpu:train' }),
      /\[bytes \d+ to (\d+) of \1\]\n[^]*\n9000$/,
    )
    let log = ''
    for (let offset = 0, total = Infinity; offset < total;) {
      const answer = await job(agent, 'read', { name: 'train', offset })
      const [, end, all, text] = /\[bytes \d+ to (\d+) of (\d+)\]\n([^]*)/.exec(answer)!
      ;[offset, total, log] = [Number(end), Number(all), log + text]
    }
    assert.match(log, /^touch: .*(Read-only file system|Permission denied)\n100%\n1\n2\n/)
    assert.equal(
      log.replace(/^[^]*100%/, '').replaceAll('\n', ''),
      (await gpu.sh('seq 9000')).replaceAll('\n', ''),
    )
  }, there)
  assert.equal(await gpu.exists('/home/dev/outside'), false)
})

test("an open session is told when its job ends, and may not stop another's", async (t) => {
  assert.equal(
    (await tomorrow.farhand(['exec', 'gpu', '--detach', '--name', 'hers', 'sleep 705'])).code,
    0,
  )
  await tomorrow.headless(async (agent) => {
    assert.doesNotMatch(agent.context, /gpu:hers/)
    assert.match(await job(agent, 'list'), /gpu:hers \(running/)
    assert.match(await job(agent, 'stop', { name: 'hers' }), /needs approval/)
    await job(agent, 'start', { name: 'mine', command: 'sleep 706' })
    assert.match(await job(agent, 'stop', { name: 'mine' }), /^gpu:mine \(stopped/)
  }, there)
  assert.equal((await tomorrow.farhand(['jobs', 'stop', 'gpu:hers'])).code, 0)

  const web = await tomorrow.web(there)
  t.after(() => web.stop())
  const anchor = await waitFor(
    'the workspace',
    async () => (await web.rpc('workspace.list')).items[0]?.path,
  )
  const session = await web.session(anchor)
  await web.turn(session, (agent) =>
    job(agent, 'start', { name: 'build', command: `${until('built')}; exit 5` }),
  )
  let isWoken = false
  void tomorrow.model.on('gpu:build (exit 5', () => void (isWoken = true))
  await gpu.write('built', '')
  await waitFor('the session to take a turn', () => isWoken, 60_000)
  await web.turn(session, (agent) => assert.equal(agent.context.match(/gpu:build \(/g)?.length, 1))
})

test('the jobs of a dsh that crashed are listed, with their output, and can be stopped', async () => {
  const web = await tomorrow.web(there)
  const anchor = await waitFor(
    'the workspace',
    async () => (await web.rpc('workspace.list')).items[0]?.path,
  )
  await web.turn(await web.session(anchor), (agent) =>
    agent.bash('echo so far; sleep 709', { run_in_background: true }),
  )
  const isRunning = () => gpu.processes().some(({ command }) => command === 'sleep 709')
  await waitFor('the job', isRunning)
  await web.stop('SIGKILL')
  const orphan = await waitFor('it to be listed', async () => {
    const [{ jobs }] = JSON.parse((await tonight.farhand(['jobs', 'gpu', '--json'])).stdout)
    return jobs.find((job: any) => job.origin === 'orphaned')
  })
  assert.match(orphan.command, /sleep 709/)
  assert.equal((await tonight.farhand(['jobs', 'log', `gpu:${orphan.name}`])).stdout, 'so far\n')
  await tonight.farhand(['jobs', 'stop', `gpu:${orphan.name}`])
  assert.equal(isRunning(), false)
})
