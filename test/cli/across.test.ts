import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Machines } from '../../src/machines/registry.ts'
import { freePort, listenOnLoopback, quote, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'

const remote = await startMachine({ roundTripMs: 0 })
after(() => remote.stop())
const hub = await createDsh({ machines: [remote] })
const machines = new Machines(join(hub.dshHome, 'farhand'))
await machines.add('web1', { login: 'devbox' })
await machines.add('web2', { login: 'devbox' })
await machines.add('dead', { login: 'devbox', sshArgs: ['-p', String(await freePort())] })
const bin = await hub.farhandBin()
const farhand = (...args: string[]) => hub.run([process.execPath, bin, ...args])
/** With its input left open. */
const start = (...args: string[]) => spawn(process.execPath, [bin, ...args], { env: hub.env })
const countOf = (wanted: string) =>
  remote.processes().filter(({ command }) => command === wanted).length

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

test('what a command leaves running on purpose outlives exec, and is listed with the jobs', async () => {
  for (const line of [
    'setsid -f sleep 601 >/dev/null 2>&1',
    'nohup sleep 601 &',
    "nohup sh -c 'echo up; exec sleep 601' >log 2>&1 &",
  ]) {
    const { stderr } = await farhand(
      'exec',
      'web1',
      `${line}\nuntil pgrep -xf 'sleep 601' >/dev/null; do sleep 0.05; done`,
    )
    const [, name = stderr] =
      /left running.*(web1:stray-\S+) \(running.*: sleep 601/.exec(stderr) ?? []
    assert.match(
      (await farhand('jobs', 'web1')).stdout,
      new RegExp(`^${name} +running.* sleep 601\n$`),
    )
    if (line.includes('>log')) assert.equal((await farhand('jobs', 'log', name)).stdout, 'up\n')
    assert.equal(countOf('sleep 601'), 1)
    assert.match((await farhand('jobs', 'stop', name)).stdout, /: stopped/)
    assert.equal(countOf('sleep 601'), 0)
  }
})

test('exec with no input rides out a dropped link, and loses no byte', async () => {
  const running = farhand(
    'exec',
    'web1',
    'echo begun; until [ -e cut ]; do sleep 0.05; done; seq 1000000; exit 3',
  )
  await waitFor('the first output', () => running.stdout())
  remote.proxy.cutAfter(300_000, 'down')
  const logins = remote.loginCount()
  await remote.write('/home/dev/cut', '')
  const { code, stdout } = await running
  assert.ok(stdout === `begun\n${await remote.sh('seq 1000000')}`)
  assert.deepEqual([code, remote.loginCount()], [3, logins + 1])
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

test('every machine gets the input, however late it comes', async () => {
  const input = randomBytes(300_000)
  const keep = 'cat >"input.$$"'
  const received = () => remote.sh('cd; cat input.* | md5sum; rm input.*')
  const sumOf = (...parts: (Buffer | string)[]) =>
    `${parts.reduce((hash, part) => hash.update(part), createHash('md5')).digest('hex')}  -\n`
  assert.equal((await hub.farhand(['exec', 'web1,web2', keep], { input })).code, 0)
  assert.equal(await received(), sumOf(input, input))
  assert.equal((await hub.farhand(['exec', 'web1', '--json', keep], { input })).code, 0)
  assert.equal(await received(), sumOf(input))

  for (const options of [[], ['--parallel', '1']]) {
    const child = start('exec', 'web1,dead,web2', ...options, keep)
    let said = ''
    child.stderr.on('data', (text) => (said += text))
    await waitFor('the wait for input', () => said.includes('Waiting') || countOf('cat') === 2)
    child.stdin.end(input)
    assert.deepEqual(await once(child, 'exit'), [1, null])
    assert.equal(await received(), sumOf(input, input))
  }
})

test('an input that never comes holds nothing up, and one too large runs nothing', async () => {
  assert.deepEqual(await once(start('exec', 'web1,web2', 'true'), 'exit'), [0, null])
  const line = `${quote(process.execPath)} ${quote(bin)} exec web1,web2 'touch ran' </dev/zero`
  const { code, stderr } = await hub.run(['sh', '-c', line])
  assert.equal(code, 1)
  assert.match(stderr, /over 32 MiB, so nothing was run/)
  assert.equal(await remote.exists('/home/dev/ran'), false)
})

test('Ctrl-C on several machines is reported as that', async () => {
  const running = farhand('exec', 'web1,web2', 'sleep 602; :')
  await waitFor('the commands', () => countOf('sleep 602') === 2)
  process.kill(running.pid, 'SIGINT')
  const { code, stdout } = await running
  assert.equal(code, 130)
  assert.match(stdout, /^(== web.* \(interrupted.*\)\n)+$/)
  await waitFor('the commands to end', () => countOf('sleep 602') === 0)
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
