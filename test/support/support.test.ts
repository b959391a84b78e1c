// The other tests are only as good as these stand-ins.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CHECKOUT, run, tempFolder, waitFor } from './basics.ts'
import { createDsh } from './dsh.ts'
import { FLAVOURS } from './machine-options.ts'
import { startMachine, type TestMachine } from './machine.ts'
import { needs } from './needs.ts'

const ssh = (machine: TestMachine, command: string, ...flags: string[]) =>
  run(['ssh', ...machine.sshArgs, ...flags, machine.name, command])

test('a machine shares no folder or user with the hub', needs('root'), async (t) => {
  const hubUsers = readFileSync('/etc/passwd', 'utf8')
  const hubFile = join(tempFolder(), 'hub-only')
  writeFileSync(hubFile, '')
  const machine = await startMachine({ files: { 'only-there': 'x' }, setup: 'mkdir /only-there' })
  t.after(() => machine.stop())
  const { stdout } = await ssh(machine, 'uname -n; id -un; bwrap --ro-bind / / cat /srv/app/*')
  assert.equal(stdout, 'devbox\ndev\nx')
  assert.match((await ssh(machine, 'tty', '-tt')).stdout, /^\/dev\/pts\/0/)
  assert.equal(await machine.exists(hubFile), false)
  assert.equal(await machine.exists(join(CHECKOUT, 'package.json')), false)
  assert.equal(existsSync('/only-there') || existsSync('/srv/app/only-there'), false)
  assert.equal(readFileSync('/etc/passwd', 'utf8'), hubUsers)
  assert.equal(machine.loginCount(), 2)
})

test('the leak check sees processes and files', needs('root'), async (t) => {
  const machine = await startMachine()
  t.after(() => machine.stop())
  await ssh(machine, 'touch /tmp/left; sleep 600 >/dev/null 2>&1 &')
  await machine.assertClean(/left|sleep/)
  assert.deepEqual(await machine.leftovers(), ['process: sleep 600', '/tmp/left'])
})

test('a machine can lack tools, space and write access', needs('root', 'busybox'), async (t) => {
  const machine = await startMachine({
    ...FLAVOURS.busybox,
    hide: ['awk'],
    programs: { git: '#!/bin/sh\necho stand-in' },
    mounts: { '/data': 'size=64k' },
    readOnly: ['/tmp'],
    password: 'open sesame',
  })
  t.after(() => machine.stop())
  assert.match(await machine.sh('ls --help 2>&1 || :'), /BusyBox/)
  assert.equal(await machine.sh('git; ls /usr/bin | grep -xE "rg|awk|bash"'), 'stand-in\nbash\n')
  await assert.rejects(machine.write('/data/big', Buffer.alloc(100_000)), /No space/)
  await assert.rejects(machine.write('/tmp/x', ''), /Read-only/)
  assert.match((await ssh(machine, 'true', '-oBatchMode=yes')).stderr, /denied.*password/)
})

test('the proxy counts round trips, stalls and cuts', needs('root'), async (t) => {
  const machine = await startMachine({ roundTripMs: 20 })
  t.after(() => machine.stop())
  const { proxy } = machine
  assert.equal((await ssh(machine, 'true')).code, 0)
  assert(proxy.roundTrips >= 6 && proxy.roundTrips <= 14, `a login took ${proxy.roundTrips}`)
  proxy.stall()
  const held = ssh(machine, 'echo through')
  await waitFor('the second connection', () => proxy.connectionCount === 2)
  assert.equal(machine.loginCount(), 1)
  proxy.resume()
  assert.equal((await held).stdout, 'through\n')
  proxy.cutAfter(100_000, 'down')
  assert.equal((await ssh(machine, 'cat /dev/zero')).code, 255)
  await machine.changeHostKey()
  assert.match((await ssh(machine, 'true')).stderr, /IDENTIFICATION HAS CHANGED/)
})

test('a script drives stock dsh, and its failure is reported', async () => {
  const dsh = await createDsh({ plugin: false })
  writeFileSync(join(dsh.cwd, 'a.txt'), 'local text\n')
  const { stdout } = await dsh.headless((agent) => agent.call('read', { file_path: 'a.txt' }))
  assert.match(stdout, /local text/)
  await assert.rejects(
    dsh.headless(() => assert.fail('on purpose')),
    /on purpose/,
  )
  await assert.rejects(
    dsh.headless(() => {}, { patch: 'not: [a patch' }),
    /before the script/,
  )
})

test('a script drives stock dsh web, across a restart', async (t) => {
  const dsh = await createDsh({ plugin: false })
  const web = await dsh.web()
  t.after(() => web.stop())
  const session = await web.session(dsh.cwd)
  await web.turn(session, (agent) => agent.call('write', { file_path: 'a', content: 'first' }))
  await web.stop()
  await web.start()
  await web.turn(session, async (agent) => {
    assert.match(await agent.call('read', { file_path: 'a' }), /first/)
  })
})
