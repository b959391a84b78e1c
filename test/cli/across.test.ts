import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Machines } from '../../src/machines/registry.ts'
import { freePort, listenOnLoopback, quote, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'

const remote = await startMachine({ roundTripMs: 0 })
after(() => remote.stop())
const hub = await createDsh({ machines: [remote] })
const machines = new Machines(join(hub.dshHome, 'farhand'))
await machines.add('web1', { login: 'devbox' })
await machines.add('web2', { login: 'devbox' })
await machines.add('dead', { login: 'devbox', sshArgs: ['-p', String(await freePort())] })
const bin = await hub.farhandBin()
const farhand = (...args: string[]) => hub.run([process.execPath, bin, ...args])

test('exec on one machine passes on bytes and the exit status', async () => {
  const input = randomBytes(3_000_000)
  const { code, bytes, stderr } = await hub.farhand(
    ['exec', 'devbox', 'cat; echo oops >&2; exit 7'],
    { input },
  )
  assert.deepEqual([code, stderr], [7, 'oops\n'])
  assert.ok(bytes.equals(input))
  assert.equal(
    (await farhand('exec', 'web1', '--', 'printf', '%s|', 'a b', '$HOME')).stdout,
    'a b|$HOME|',
  )
  assert.equal((await farhand('exec', 'web1', '-t', '1', 'sleep 60')).code, 124)
  assert.equal((await farhand('exec', 'dead', 'true')).code, 255)
  assert.match((await farhand('exec', 'web1', 'df', '-h')).stdout, /^Filesystem/)
  assert.equal((await farhand('exec', 'web1')).code, 2)
})

test('exec waits neither for a background child nor for a reader that has left', async () => {
  assert.equal((await farhand('exec', 'web1', 'sleep 600 & echo started')).stdout, 'started\n')
  const piped = `${quote(process.execPath)} ${quote(bin)} exec web1 yes | head -1`
  assert.equal((await hub.run(['sh', '-c', piped])).stdout, 'y\n')
  await remote.assertClean()
})

test('output that cannot be written is a failure, by name', async () => {
  for (const machines of ['web1', 'web1,web2']) {
    const line = `${quote(process.execPath)} ${quote(bin)} exec ${machines} echo hi >/dev/full`
    const { code, stderr } = await hub.run(['sh', '-c', line])
    assert.equal(code, 1)
    assert.match(stderr, /Cannot write the output: ENOSPC/)
  }
})

test('a daemon outlives exec', async () => {
  await farhand('exec', 'web1', 'setsid -f sleep 601 >/dev/null 2>&1')
  const daemon = () => remote.processes().find(({ command }) => command === 'sleep 601')
  await waitFor('the daemon', daemon)
  await remote.sh(`kill ${daemon()!.pid}`)
})

test('exec on several groups their output, and fails if any did', async () => {
  const grouped = await farhand('exec', 'web*', 'echo hi')
  assert.equal(grouped.code, 0)
  assert.match(grouped.stdout, /^== web\d.* \(exit 0\)\nhi\n/)
  const { code, stdout } = await farhand('exec', '*', '--json', 'echo hi')
  assert.equal(code, 1)
  assert.deepEqual(
    JSON.parse(stdout).map((result: any) => [result.machine, result.exitCode]),
    [
      ['web1', 0],
      ['web2', 0],
      ['dead', null],
    ],
  )
})

test('cp and sync report what they did, and exit 3 for a conflict', async () => {
  mkdirSync(join(hub.cwd, 'my app'))
  const local = join(hub.cwd, 'my app/file')
  writeFileSync(local, 'one\n')
  writeFileSync(join(hub.cwd, 'my app/skip.log'), '')
  const copied = await farhand('cp', '-r', 'my app/', 'web1:app', '-x', '*.log', '--json')
  assert.deepEqual(JSON.parse(copied.stdout).sent, ['./', 'file'])

  const sync = (...args: string[]) => farhand('sync', 'web1:app', 'my app', '-x', '*.log', ...args)
  assert.match((await sync()).stdout, /are in sync/)
  await remote.sh('echo theirs >~/app/file')
  assert.match(
    (await sync('--pull', '-n')).stdout,
    /web1:\/home\/dev\/app -> hub:.*\(dry run\)\n {2}send {3}file/,
  )
  writeFileSync(local, 'mine\n')
  const clash = await sync()
  assert.equal(clash.code, 3)
  assert.match(clash.stdout, /file: changed on both sides/)
  assert.equal(readFileSync(local, 'utf8'), 'mine\n')
  assert.equal((await farhand('cp', 'web1:none', '.')).code, 1)
})

test('on a terminal cp shows progress, and Ctrl-C leaves nothing', needs('script'), async () => {
  writeFileSync(join(hub.cwd, 'large'), randomBytes(30_000_000))
  const line = [process.execPath, bin, 'cp', 'large', 'web1:/srv/app/'].map(quote).join(' ')
  remote.proxy.roundTripMs = 200
  const running = hub.run(['script', '-qec', `exec ${line}`, '/dev/null'], {
    env: { TERM: 'xterm' },
  })
  await waitFor(
    'progress',
    () => /\[#+\.+\] 0\/1 files, .* of 30\.0 MB/.test(running.stdout()),
    60_000,
  )
  remote.proxy.stall()
  process.kill(
    hub.processes().find(({ command }) => command.startsWith(process.execPath))!.pid,
    'SIGINT',
  )
  remote.proxy.roundTripMs = 0
  remote.proxy.resume()
  assert.equal((await running).code, 130)
  await waitFor('the staging folder to go', async () => (await remote.sh('ls -A')) === '')
})

test('forward stays in the foreground, and other commands list and close it', async (t) => {
  const server = createServer((_request, response) => response.end('served'))
  const port = await listenOnLoopback(server)
  t.after(() => server.close())
  const local = String(await freePort())
  const holder = farhand('forward', `web1:${port}`, local)
  await waitFor('the forward', () => holder.stdout().includes(`http://127.0.0.1:${local}/`))
  assert.equal(await (await fetch(`http://127.0.0.1:${local}/`)).text(), 'served')
  assert.equal(JSON.parse((await farhand('forward', '--json')).stdout)[0].state, 'open')
  assert.equal((await farhand('forward', '--close', local)).code, 0)
  assert.equal((await holder).code, 0)
  assert.match((await farhand('forward')).stdout, /No forwards/)
  assert.deepEqual(hub.processes(), [])
})
