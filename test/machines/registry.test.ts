import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { DEFAULT_SETTINGS } from '../../src/machines/machine.ts'
import { Machines } from '../../src/machines/registry.ts'
import { CHECKOUT, mustRun, run, tempFolder, waitFor } from '../support/basics.ts'
import { wrapSsh } from '../ssh/dialling.ts'

const FIXTURE = readFileSync(join(CHECKOUT, 'test/fixtures/machines-1.json'), 'utf8')

function homeWith(text?: string) {
  const home = join(tempFolder(), 'farhand')
  const file = join(home, 'machines.json')
  if (text !== undefined) {
    mkdirSync(home)
    writeFileSync(file, text)
  }
  return { home, file, machines: new Machines(home) }
}

function usingConfig(text: string) {
  const file = join(tempFolder(), 'config')
  writeFileSync(file, text)
  return { sshArgs: ['-F', file] }
}

function inAnotherProcess(script: string) {
  return [process.execPath, '--input-type=module', '-e', script]
}

test('format 1 opens whole, also with a BOM and CRLF, and survives a change', async () => {
  const stored = JSON.parse(FIXTURE)
  for (const text of [FIXTURE, `\uFEFF${FIXTURE.replaceAll('\n', '\r\n')}`]) {
    const { machines, file } = homeWith(text)
    const { settings, ...identity } = stored.machines[0]
    assert.deepEqual(machines.default, { ...DEFAULT_SETTINGS, ...identity, ...settings })
    assert.equal(machines.get('FLEET-PI').leaseSeconds, 86_400)
    const { id } = await machines.remove((await machines.add('extra', { login: 'x' })).id)
    const removedIds = [...stored.removedIds, id]
    assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), { ...stored, removedIds })
  }
})

test('a removed machine is cleaned up after once, and again if that failed', async () => {
  const { machines } = homeWith(FIXTURE)
  await assert.rejects(machines.sweepRemoved(() => Promise.reject(new Error('busy'))))
  const swept = []
  for (let run = 0; run < 2; run++) await machines.sweepRemoved(async (id) => void swept.push(id))
  assert.deepEqual(swept, ['77d0b5e2c418'])
})

test('a login is recalled only while it leads to the same place, and is not listed', async () => {
  const { id } = await homeWith(FIXTURE).machines.resolve('me@box.invalid')
  const { machines } = homeWith(FIXTURE)
  await machines.recall(id, 'me@other.invalid')
  assert.equal(machines.byId(id), undefined)
  await machines.recall(id, 'me@box.invalid')
  assert.equal(machines.byId(id)?.login, 'me@box.invalid')
  assert.equal(machines.list().length, 2)
})

test('a file that is not understood is named, and never overwritten', async () => {
  const cases = [
    [FIXTURE.slice(0, 200), /not valid JSON/],
    ['', /it ends early at line 1, column 1/],
    ['{\n  "version": 1,\n  "machines": [{},]\n}', /unexpected "]" at line 3, column 19/],
    ['{"version": 1\r\n"machines": []}', /unexpected "\\"" at line 2, column 1/],
    ['{"version":1}', /machines\.json \(machines is missing\)/],
    ['null', /it is not an object/],
    [FIXTURE.replace('"version": 1', '"version": 2'), /newer dsh-farhand/],
    [FIXTURE.replace('3600', '"soon"'), /machines\[0\]\.settings is not valid: Bad `leaseSeconds`/],
    [FIXTURE.replace('00c4e1a75b92', '../x'), /machines\[1\]\.id is not valid/],
  ]
  for (const [text, reason] of cases) {
    const { machines, file } = homeWith(text)
    assert.throws(() => machines.list(), reason)
    await assert.rejects(machines.add('a', { login: 'a' }), /machines\.json/)
    assert.equal(readFileSync(file, 'utf8'), text)
  }
})

test('an id outlasts a new name and a new address, and the state is private', async () => {
  const { machines, home, file } = homeWith()
  const { id } = await machines.add('box', { login: 'a', leaseSeconds: 5 })
  await machines.rename('BOX', 'Box')
  await machines.update(id, { login: 'b', leaseSeconds: null })
  const { name, login, leaseSeconds } = new Machines(home).byId(id)
  assert.deepEqual([name, login, leaseSeconds], ['Box', 'b', 86_400])
  assert.deepEqual(
    [home, file].map((path) => statSync(path).mode & 0o777),
    [0o700, 0o600],
  )
})

test('the first machine stays the default when a second is added', async () => {
  const { machines } = homeWith()
  for (const name of ['first', 'second']) await machines.add(name, { login: name })
  assert.equal(machines.default?.name, 'first')
})

test('names are unique in any case, and `fleet-` and `hub` are reserved', async () => {
  const { machines } = homeWith(FIXTURE)
  await assert.rejects(machines.add('GPU', { login: 'a' }), /already a machine named gpu/)
  await assert.rejects(machines.rename('gpu', 'fleet-gpu'), /for Fleet/)
  await assert.rejects(machines.rename('gpu', 'Hub'), /this computer/)
  await assert.rejects(machines.update('gpu', { login: null }), /no `login`/)
  assert.equal((await machines.rename('fleet-pi', 'shed')).name, 'fleet-shed')
  assert.throws(() => machines.get('pi'), /no machine named "pi": use gpu, fleet-shed/)
})

test("an ad hoc id follows ssh's host, port, user and proxy, not the spelling", async () => {
  const settings = usingConfig(`
    Host one two
      HostName Box.Example
      User me
    Host jumped
      HostName box.example
      User me
      ProxyJump gate
    Host pod-*
      HostName cluster
      ProxyCommand enter %n`)
  const idOf = async (login) => (await homeWith().machines.resolve(login, settings)).id
  const hashed = createHash('sha256').update('["box.example","22","me",""]').digest('hex')
  for (const login of ['one', 'two', 'me@box.example', 'me@box.example:22']) {
    assert.equal(await idOf(login), hashed.slice(0, 12))
  }
  assert.equal(await idOf('me@[fd00::1]:22'), await idOf('me@fd00::1'))
  const others = ['one', 'you@one', 'one:23', '[::1]', '[::1]:23', 'jumped', 'pod-a', 'pod-b']
  assert.equal(new Set(await Promise.all(others.map(idOf))).size, others.length)
})

test('each place has an id of its own, and a session from before it stays at the login', async (t) => {
  const { sshArgs } = usingConfig(`
    Host app
      RemoteCommand docker exec -it app bash
    Host tmux
      RemoteCommand tmux attach
    Host odd
      RemoteCommand ./enter-box
    Host *
      HostName web`)
  wrapSsh(t, `exec "$ssh" -F ${sshArgs[1]} "$@"`)
  const resolve = (login, settings?) => homeWith().machines.resolve(login, settings)
  const [host, app] = [await resolve('web'), await resolve('app')]
  assert.deepEqual(app.enter, ['docker', 'exec', '-i', 'app'])
  assert.notEqual(app.id, host.id)
  assert.equal((await resolve('web', { enter: 'docker exec -i app' })).id, app.id)
  assert.equal((await resolve('tmux', { tags: 'a', writable: '/b', passEnv: 'C' })).id, host.id)
  await assert.rejects(resolve('odd'), { code: 'unclear-command' })
  assert.equal((await resolve('odd', { enter: 'none' })).id, host.id)

  for (const [place, name] of [
    [host, 'app'],
    [app, 'app'],
    [host, 'odd'],
  ]) {
    const { machines } = homeWith()
    await machines.recall(place.id, name)
    assert.deepEqual(machines.byId(place.id).enter, place.enter)
  }
  const { machines } = homeWith()
  const saved = await machines.add('saved', { login: 'web' })
  assert.equal((await machines.resolve('saved', { enter: app.enter })).id, app.id)
  assert.deepEqual(machines.byId(saved.id).enter, [])
})

test('configured machines and settings stay in this process', async () => {
  const { machines, home } = homeWith(FIXTURE)
  const settings = { login: 'lab7', ...usingConfig('') }
  const lab = await machines.declare('lab', settings)
  assert.equal((await machines.resolve('Lab')).id, lab.id)
  assert.equal((await homeWith().machines.declare('renamed', settings)).id, lab.id)
  await assert.rejects(machines.declare('twin', settings), /same login/)
  await assert.rejects(machines.remove('lab'), /dsh's configuration/)

  const gpu = await machines.resolve('gpu', { leaseSeconds: 7 })
  assert.deepEqual([gpu.leaseSeconds, gpu.deadLinkSeconds], [7, 40])
  await machines.rename('gpu', 'big')
  assert.deepEqual(
    new Machines(home).list().map((one) => one.leaseSeconds),
    [3600, 86_400],
  )
})

test('processes that write at once lose nothing, and a watcher hears of it', async (t) => {
  const { machines, home } = homeWith()
  t.after(machines.watch())
  const changed = once(machines, 'change')
  const writer = (prefix) => `
    import { Machines } from './src/machines/registry.ts'
    const machines = new Machines(${JSON.stringify(home)})
    await Promise.all(Array.from({ length: 25 }, (_, n) => machines.add('${prefix}' + n, { login: 'x' })))`
  await Promise.all(
    ['a', 'b', 'c', 'd'].map((prefix) =>
      mustRun(inAnotherProcess(writer(prefix)), { cwd: CHECKOUT }),
    ),
  )
  assert.equal(machines.list().length, 100)
  assert.deepEqual(readdirSync(home), ['machines.json'])
  let heard = false
  void changed.then(() => (heard = true))
  await waitFor('the change event', () => heard)
})

test('a lock whose owner was killed is taken over', async () => {
  const { machines, home, file } = homeWith(FIXTURE)
  const script = `
    import { withLock } from './src/machines/lock.ts'
    await withLock(${JSON.stringify(`${file}.lock`)}, () => process.kill(process.pid, 'SIGKILL'))`
  await run(inAnotherProcess(script), { cwd: CHECKOUT })
  assert(readdirSync(home).includes('machines.json.lock'))
  await machines.add('next', { login: 'x' })
  assert.deepEqual(readdirSync(home), ['machines.json'])
})

test('a machine has moved once its way there has changed, and not for another setting', async () => {
  const { machines } = homeWith()
  const { id } = await machines.add('box', { login: 'me@box' })
  await machines.update(id, { login: 'me@box', sshArgs: [], tags: ['eu'] })
  assert.equal(machines.hasMoved(id), false)
  await machines.update(id, { sshArgs: ['-p', '2222'] })
  assert.equal(machines.hasMoved(id), true)
})
