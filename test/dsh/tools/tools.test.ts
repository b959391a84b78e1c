import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../../src/dsh/anchors.ts'
import { Machines } from '../../../src/machines/registry.ts'
import { freePort, listenOnLoopback, waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import { personAt } from '../../support/person.ts'

const own = await startMachine({ name: 'own', files: { 'src/a.txt': 'from own\n' } })
const other = await startMachine({ name: 'other' })
after(() => Promise.all([own.stop(), other.stop()]))

const dsh = await createDsh({ machines: [own, other] })
const machines = new Machines(join(dsh.dshHome, 'farhand'))
const addMachines = async () => {
  await machines.add('own', { login: 'own' })
  await machines.add('other', { login: 'other' })
}
const inMode = (mode: string) => ({ workspace: 'own:/srv/app', env: { DSH_PERMISSION_MODE: mode } })

test('in dsh web, the tools appear with the first machine, and another machine takes approval', async (t) => {
  const web = await dsh.web()
  t.after(() => web.stop())
  const person = await personAt(web)
  t.after(person.leave)
  const session = await web.session(dsh.cwd)
  await web.turn(session, (agent) => {
    assert.doesNotMatch(agent.toolNames.join() + agent.context, /machine_/)
  })

  await addMachines()
  await waitFor('the tools', async () => {
    let offered = false
    await web.turn(session, (agent) => void (offered = agent.toolNames.includes('machine_exec')))
    return offered
  })
  await web.turn(session, async (agent) => {
    const schemas = agent.request.tools!.filter((tool) => tool.function.name.startsWith('machine_'))
    assert.equal(schemas.length, 6)
    // About four characters make a token.
    assert.ok(JSON.stringify(schemas.map((tool) => tool.function)).length < 3000)
    assert.match(agent.context, /name:path, hub:path/)

    const onHub = await agent.call('machine_exec', {
      machines: 'hub',
      command: 'touch /var/farhand-outside',
    })
    assert.match(onHub, /Read-only file system|Permission denied/)

    person.answer = 'rejected'
    assert.match(
      await agent.call('machine_exec', { machines: 'other', command: 'touch ran' }),
      /did not approve/,
    )
    assert.match(
      await agent.call('machine_file', { action: 'read', path: 'other:/etc/passwd' }),
      /did not approve/,
    )
    assert.equal(other.loginCount(), 0)

    person.answer = 'allowed-once'
    assert.equal(
      await agent.call('machine_exec', { machines: 'other', command: 'touch ran' }),
      '[other: exit 0]',
    )
    assert.ok(await other.exists('/home/dev/ran'))
    assert.match(
      await agent.call('machine_copy', { from: 'own:/srv/app/src', to: 'got' }),
      /1 file/,
    )
    assert.equal(readFileSync(join(dsh.cwd, 'got/a.txt'), 'utf8'), 'from own\n')
    const outside = await agent.call('machine_copy', {
      from: 'own:/srv/app/src',
      to: '/var/farhand-outside',
    })
    assert.match(outside, /\[sandbox: file access denied under workspace-write mode\]/)
    assert.equal(existsSync('/var/farhand-outside'), false)
  })
  assert.deepEqual(person.asked.slice(1, 4), [
    'Read other:/etc/passwd',
    'Run on other, with no sandbox: touch ran',
    `Copy own:/srv/app/src to hub:${dsh.cwd}/got`,
  ])

  const remoteSession = await web.session(
    new Anchors(machines.home).create(machines.get('own'), '/srv/app'),
  )
  await web.turn(remoteSession, async (agent) => {
    const rollout = await agent.call('machine_exec', {
      machines: 'o*',
      command: 'touch rolled-out',
    })
    assert.equal(rollout, '[own, other: exit 0]')
  })
  assert.equal(person.asked.at(-1), 'Run on own, other, with no sandbox: touch rolled-out')
  assert.ok(await own.exists('/home/dev/rolled-out'))
})

test('with full access, each tool works on any added machine', async (t) => {
  await machines.add('dead', { login: 'other', sshArgs: ['-p', String(await freePort())] })
  t.after(() => machines.remove('dead'))
  const server = createServer((_request, response) => response.end('served'))
  const port = await listenOnLoopback(server)
  t.after(() => server.close())
  writeFileSync(join(dsh.cwd, 'lines'), '\ufeffone\r\ntwo\r\nthree')

  await dsh.headless(async (agent) => {
    const exec = (machines: string, command: string, more = {}) =>
      agent.call('machine_exec', { machines, command, ...more })
    assert.match(
      await exec('*', 'echo same'),
      /^\[own, other: exit 0\]\nsame\n\[dead: failed: .*dead/,
    )
    assert.equal(
      await exec('own, OTHER', 'pwd; uname -n >&2; exit 3'),
      '[own: exit 3]\n/home/dev\n[stderr]\nown\n[other: exit 3]\n/home/dev\n[stderr]\nother',
    )
    assert.equal(await exec('own', 'pwd'), '[own: exit 0]\n/srv/app')
    assert.equal(await exec('hub', 'pwd; echo "$DEEPSEEK_API_KEY"'), `[hub: exit 0]\n${dsh.home}`)
    assert.equal(
      await exec('other', 'echo begun; sleep 60', { timeout_seconds: 4 }),
      '[other: timed out]\nbegun',
    )
    const flood = await exec('own,other', 'uname -n; seq 300000; uname -n')
    assert.ok(flood.length < 33_000)
    assert.match(flood, /only the end[^]*300000\nown\n[^]*300000\nother$/)
    assert.match(await exec('dev@127.0.0.1', 'true'), /no machine named/)

    const file = (action: string, path: string, more = {}) =>
      agent.call('machine_file', { action, path, ...more })
    assert.match(await file('write', 'other:notes/new', { content: 'a\nb\nc\n' }), /Wrote 6 bytes/)
    assert.equal(
      await file('read', 'other:~/notes/new', { offset: 2, limit: 1 }),
      '2: b\n(More follows: use offset=3.)',
    )
    assert.equal(await file('list', 'other:notes'), 'new\t6')
    assert.equal(await file('read', `hub:${dsh.cwd}/lines`), '1: one\n2: two\n3: three')
    await file('write', 'hub:made/here', { content: 'hub' })
    assert.equal(readFileSync(join(dsh.home, 'made/here'), 'utf8'), 'hub')
    assert.match(
      await file('write', 'hub:.dsh/farhand/machines.json', { content: '' }),
      /own state folder/,
    )
    assert.match(await file('read', 'hub:.dsh/farhand/machines.json'), /own state folder/)

    assert.match(
      await agent.call('machine_copy', { from: 'other:notes', to: 'notes', dryRun: true }),
      /no argument "dryRun"/,
    )
    assert.match(await agent.call('machine_copy', { from: 'other:notes' }), /"to"/)
    assert.match(
      await agent.call('machine_copy', { from: 'other:notes', to: 'notes' }),
      /other:\/home\/dev\/notes -> own:\/srv\/app\/notes: 1 file/,
    )
    assert.match(await agent.call('read', { file_path: 'notes/new' }), /b/)

    // The test machines share the hub's network, so its port is taken here and another is chosen.
    const [url] = /http:\S+/.exec(await agent.call('machine_forward', { action: 'open', port }))!
    assert.notEqual(new URL(url).port, String(port))
    assert.equal(await (await fetch(url)).text(), 'served')
    assert.match(await agent.call('machine_forward', { action: 'list' }), new RegExp(`own:${port}`))
    await agent.call('machine_forward', { action: 'close', port })
    assert.equal(await agent.call('machine_forward', { action: 'list' }), 'No forwards are open.')

    const listed = await agent.call('machine_list', { disconnect: 'other' })
    assert.match(
      listed,
      /own \(this session's\): connected, Linux.*\nother: not connected.*\ndead: failed, last error: /,
    )
    assert.match(await agent.call('machine_list', { connect: 'other' }), /other: connected/)
  }, inMode('danger-full-access'))
})

test('with nobody to approve, a session keeps to its own machine and its workspace', async () => {
  await dsh.headless(async (agent) => {
    for (const [name, args] of [
      ['machine_exec', { machines: 'own,hub', command: 'true' }],
      ['machine_file', { action: 'read', path: 'hub:/etc/passwd' }],
      ['machine_copy', { from: 'src', to: 'hub:/tmp/farhand-unasked' }],
      ['machine_copy', { from: 'other:/etc/passwd', to: 'passwd' }],
      ['machine_forward', { action: 'open', machine: 'other', port: 80 }],
      ['machine_list', { disconnect: 'other' }],
      ['machine_job', { action: 'start', machine: 'other', command: 'true' }],
      ['machine_job', { action: 'read', name: 'other:train' }],
    ] as const) {
      assert.match(await agent.call(name, args), /needs approval/, name)
    }
    assert.match(await agent.call('machine_copy', { from: 'src', to: 'twin' }), /1 file/)
    assert.match(
      await agent.call('machine_copy', { from: 'src', to: '~/out' }),
      /sandbox: file access denied/,
    )
    assert.match(
      await agent.call('machine_file', { action: 'write', path: '~/out', content: '' }),
      /sandbox: file access denied/,
    )
    assert.match(
      await agent.call('machine_exec', { machines: 'own', command: 'touch ~/out' }),
      /Read-only file system/,
    )
    assert.equal(await own.exists('/home/dev/out'), false)
  }, inMode('workspace-write'))
})

test('a read-only session writes nowhere', async () => {
  await dsh.headless(async (agent) => {
    const denied = /denied under read-only mode/
    assert.match(await agent.call('machine_copy', { from: 'src', to: 'never' }), denied)
    assert.match(
      await agent.call('machine_file', { action: 'write', path: 'other:never', content: '' }),
      denied,
    )
    assert.match(
      await agent.call('machine_copy', { from: 'src', to: 'never', dry_run: true }),
      /send {3}a.txt/,
    )
    assert.match(
      await agent.call('machine_exec', { machines: 'own', command: 'touch never' }),
      /Read-only file system/,
    )
    assert.equal(await own.exists('never'), false)
  }, inMode('read-only'))
})
