// Sessions side by side in one `dsh web`, driven through its API.
import assert from 'node:assert/strict'
import { renameSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../src/dsh/anchors.ts'
import { Machines } from '../../src/machines/registry.ts'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { skill } from './fixtures.ts'

const machine = await startMachine({
  name: 'devbox',
  roundTripMs: 0,
  files: {
    '.git/HEAD': '',
    'AGENTS.md': 'ROOT-RULE',
    '.dsh/skills/deploy/SKILL.md': skill('deploy'),
    '~/side': 'remote',
    'pkg/src/main.ts': '',
    'pkg/node_modules/main.js': '',
  },
})
const dsh = await createDsh({ machines: [machine] })
const home = join(dsh.dshHome, 'farhand')
const machines = new Machines(home)
const box = await machines.add('box', { login: 'devbox' })
const anchor = new Anchors(home).create(box, '/srv/app/pkg')
const web = await dsh.web()
after(async () => {
  await web.stop()
  await machine.stop()
})

/** Sends a prompt that must end in an error with no request of the agent, and gives the session's log. */
async function refusedTurn(sessionId: string): Promise<string> {
  const asked = dsh.model.requestCount
  const content = [{ type: 'text', text: 'A prompt to keep' }]
  await web.rpc('session.prompt', { sessionId, mode: 'queue', content })
  const log = await waitFor('the turn to fail', async () => {
    const history = JSON.stringify(await web.rpc('session.history', { sessionId }))
    return history.includes('REMOTE_WORKSPACE') && history
  })
  assert.equal(dsh.model.requestCount, asked)
  assert.match(log, /"user\/message".*A prompt to keep/)
  return log
}

async function slashRemote(agentId: string, rest = ''): Promise<string> {
  const args = { agentId, line: `/remote${rest}`, images: [] }
  return (await web.rpc('commands/execute', { args })).result.text
}

test("the page's skill list has the project's skills, and the model still gets them", async () => {
  const sessionId = await web.session(anchor)
  const { skills } = await web.rpc('skill.list', { sessionId })
  assert.deepEqual(
    skills.map(({ name }: { name: string }) => name),
    ['deploy'],
  )
  await web.turn(sessionId, (agent) => {
    assert.match(agent.context, /About deploy/)
    assert.ok(!agent.context.includes(dsh.folder))
    assert.doesNotMatch(agent.context, /node_modules|127\.0\.0\.1/)
  })
})

test('a local and a remote session run at once, each on its own machine', async () => {
  const [local, remote] = [await web.session(dsh.cwd), await web.session(anchor)]
  const sessions = [
    [local, hostname()],
    [remote, 'devbox'],
  ] as const
  await Promise.all(
    sessions.map(([session, name]) =>
      web.turn(session, async (agent) => {
        for (let step = 0; step < 3; step++)
          assert.equal((await agent.bash('uname -n')).trim(), name)
      }),
    ),
  )
  assert.match(await slashRemote(local), /is local/)
  assert.match(
    await slashRemote(remote),
    /^box:\/srv\/app\/pkg · connected · \d+ ms\ndev@devbox.*\nSandbox: bwrap/,
  )
})

test('@ completes from the machine, and sees what a tool has just made', async () => {
  const agentId = await web.session(anchor)
  const complete = async (query: string): Promise<string[]> =>
    (await web.rpc('fileReferences/list', { args: { agentId, query } })).map(
      ({ path }: { path: string }) => path,
    )
  assert.deepEqual(await complete(''), ['src'])
  assert.deepEqual(await complete('src/m'), ['src/main.ts'])
  assert.deepEqual(await complete('MAIN'), ['src/main.ts'])
  assert.deepEqual([await complete('../'), await complete('nope/')], [[], []])
  await web.turn(agentId, (agent) =>
    agent.call('write', { file_path: 'src/fresh.ts', content: '' }),
  )
  await waitFor('the new file', async () => (await complete('fresh')).includes('src/fresh.ts'))
})

test('a mentioned session is quoted with its true directory', async () => {
  const [mentioned, sessionId] = [await web.session(anchor), await web.session(anchor)]
  await web.turn(mentioned, () => 'An earlier answer')
  const uri = `dsh-session:${Buffer.from(JSON.stringify(mentioned)).toString('base64url')}`
  const played = dsh.model.on('Recall', (agent) => {
    assert.match(agent.context, /"cwd":"box:\/srv\/app\/pkg".*An earlier answer/)
    assert.ok(!agent.context.includes(dsh.folder))
  })
  const content = [{ type: 'text', text: `Recall @[earlier](${uri})` }]
  await web.rpc('session.prompt', { sessionId, mode: 'queue', content })
  await played
})

test('the minimal preset: its own editor and its persistent shell are on the machine', async () => {
  await web.turn(await web.session(anchor, 'minimal'), async (agent) => {
    await agent.call('bash', { command: 'cd /tmp; export KEPT=yes' })
    assert.match(
      await agent.call('bash', { command: 'echo $KEPT $PWD $(uname -n)' }),
      /yes \/tmp devbox/,
    )
    assert.match(await agent.call('bash', { command: 'touch ~/outside' }), /Read-only file system/)
    assert.match(
      await agent.call('str_replace_editor', { command: 'view', path: '/home/dev/side' }),
      /remote/,
    )
    const create = { command: 'create', path: '/home/dev/outside', file_text: '' }
    assert.match(await agent.call('str_replace_editor', create), /denied/)
  })
})

test('the code preset calls its tools on the machine', async () => {
  await web.turn(await web.session(anchor, 'code'), async (agent) => {
    const code = `return (await tools.bash({ command: 'uname -n', description: 'Name' })).stdout.text`
    assert.match(await agent.call('run_code', { code, description: 'Name' }), /devbox/)
  })
})

test('the preset that edits dsh itself refuses', async () => {
  assert.match(
    await refusedTurn(await web.session(anchor, 'cordis')),
    /changes dsh itself, which does not run on box/,
  )
})

test('a job that ends after its turn wakes the session on the machine', async () => {
  await web.turn(await web.session(anchor), (agent) =>
    agent.bash('until [ -e /tmp/go ]; do sleep 0.05; done', { run_in_background: true }),
  )
  const woken = dsh.model.on('until [ -e /tmp/go ]', async (agent) => {
    assert.match(await agent.bash('uname -n; touch ~/outside'), /^devbox[^]*access denied/)
    assert.ok(!agent.context.includes(dsh.folder))
  })
  await machine.write('/tmp/go', '')
  await woken
  await machine.sh('rm /tmp/go')
})

test('with the plugin switched off, remote sessions refuse until it is on again', async () => {
  const switchTo = (on: boolean) => {
    const patch = join(dsh.dshHome, 'profiles/web/cordis.patch.yml')
    // Written in place, it may be read while empty, and dsh's watcher drops changes for 50 ms after.
    writeFileSync(`${patch}.new`, `- { id: farhand, disabled: ${!on} }\n`)
    renameSync(`${patch}.new`, patch)
    const ask = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"cwd":"/"}',
    }
    return waitFor(
      'the switch',
      async () => (await fetch(`${web.url}/farhand/place`, ask)).ok === on,
    )
  }
  await switchTo(false)
  // This preset mounts a file provider of its own, which nothing is left to route.
  const session = await web.session(anchor, 'minimal')
  assert.match(await refusedTurn(session), /is on box, but dsh-farhand is switched off/)
  await web.turn(await web.session(dsh.cwd), (agent) => agent.bash('true'))
  const standard = await web.session(anchor)
  await refusedTurn(standard)
  await switchTo(true)
  await web.turn(standard, (agent) => assert.ok(!agent.context.includes(dsh.folder)))
  await web.turn(session, async (agent) => {
    const view = { command: 'view', path: '/home/dev/side' }
    assert.match(await agent.call('str_replace_editor', view), /remote/)
  })
})

test('a dead link fails tools by name, and withdraws no instructions or skills', async () => {
  // A refused login ends the redialling at once.
  const keys = join(machine.folder, 'sshd/authorized_keys')
  const session = await web.session(anchor)
  await web.turn(session, async (agent) => {
    await agent.call('read', { file_path: 'src/main.ts' })
    const told = agent.context
    renameSync(keys, `${keys}.away`)
    machine.proxy.cut()
    assert.match(await agent.call('read', { file_path: '/etc/hostname' }), /^Error: .*box/)
    assert.equal(agent.context, told)
  })
  renameSync(`${keys}.away`, keys)
  assert.match(await slashRemote(session, ' reconnect'), / connected /)
})

test('a session reopens after a rename and a restart, and says so when its machine is gone', async () => {
  const session = await web.session(anchor)
  await web.turn(session, (agent) => agent.bash('true'))
  await web.stop()
  await machine.assertClean()
  await machines.rename('box', 'renamed')
  await web.start()
  await web.turn(session, async (agent) => {
    assert.match(agent.context, /remote machine renamed /)
    assert.match(await agent.bash('uname -n; pwd'), /^devbox\n\/srv\/app\/pkg/)
  })
  await machines.remove('renamed')
  assert.match(await refusedTurn(session), /is on \w+, which has been removed/)
})

test('the world row adds its workspace to dsh web, which boots even while the machine hangs', async (t) => {
  const other = await createDsh({ machines: [machine] })
  machine.proxy.stall()
  const served = await other.web({ workspace: 'devbox:/srv/app' })
  t.after(() => served.stop())
  await served.turn(await served.session(other.cwd), (agent) => agent.bash('true'))
  machine.proxy.resume()
  await waitFor('the row', async () =>
    JSON.stringify(await served.rpc('workspace.list')).includes('devbox: app'),
  )
})
