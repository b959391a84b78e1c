import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Machines } from '../../src/machines/registry.ts'
import { listenOnLoopback, quote, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'

const gpu = await startMachine({ name: 'gpu', roundTripMs: 0, files: { '~/my x/.keep': '' } })
after(() => gpu.stop())
const hub = await createDsh({ machines: [gpu] })
const machines = new Machines(join(hub.dshHome, 'farhand'))
await machines.add('gpu', { login: 'gpu' })
const bin = await hub.farhandBin()
const farhand = (...args: string[]) => hub.run([process.execPath, bin, ...args])
const until = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`

test('a person starts a job, follows it across a dropped link, and gets its exit status', async () => {
  const command = `pwd; ${until('/srv/app/go')}; seq 5; exit 6`
  const started = await farhand(
    'exec',
    'gpu',
    '--detach',
    '--name',
    'train',
    '--cwd',
    '~/my x/',
    command,
  )
  assert.match(started.stdout, /^Started gpu:train/)
  assert.match(
    (await farhand('jobs')).stdout,
    /^gpu:train +running for \d+ s +started \d+ s ago +pwd; until/,
  )
  assert.equal((await farhand('jobs', 'wait', 'gpu:train', '-t', '0.5')).code, 124)

  const following = farhand('jobs', 'log', 'gpu:train', '-f')
  await waitFor('the log to begin', () => following.stdout())
  gpu.proxy.cut()
  const waiting = farhand('jobs', 'wait', 'gpu:train', '--json')
  await gpu.write('go', '')
  assert.equal((await following).stdout, '/home/dev/my x\n1\n2\n3\n4\n5\n')
  const waited = await waiting
  assert.deepEqual([waited.code, JSON.parse(waited.stdout).state], [6, 'exited'])

  assert.equal((await farhand('jobs', 'log', 'gpu:train', '-n', '2')).stdout, '4\n5\n')
  assert.equal((await farhand('jobs', 'remove', 'gpu:train')).code, 0)
  assert.deepEqual(JSON.parse((await farhand('jobs', '--json')).stdout), [
    { machine: 'gpu', jobs: [] },
  ])
})

test('a job is refused input that it could never read', async () => {
  const { code, stderr } = await hub.farhand(['exec', 'gpu', '-d', 'tee conf'], { input: 'x' })
  assert.deepEqual([code, await gpu.exists('/home/dev/conf')], [1, false])
  assert.match(stderr, /takes no input/)
})

test("a silent machine delays no other's jobs", async (t) => {
  const silent = createServer((socket) => socket.on('error', () => {}).unref()).unref()
  const sshArgs = ['-p', String(await listenOnLoopback(silent))]
  await machines.add('a-silent', { login: 'gpu', sshArgs, connectTimeoutSeconds: 600 })
  t.after(() => machines.remove('a-silent'))
  await farhand('exec', 'gpu', '-d', '--name', 'short', 'true')
  const listing = farhand('jobs', '*')
  await waitFor('the answer', () => listing.stdout().includes('gpu:short'))
  process.kill(listing.pid, 'SIGINT')
  assert.equal((await listing).code, 130)
})

test(
  "shell opens the person's own terminal in a folder, and passes on its status",
  needs('script'),
  async () => {
    const line = `stty rows 31 cols 91; exec ${[process.execPath, bin, 'shell', 'gpu:~/my x'].map(quote).join(' ')}`
    const terminal = spawn('script', ['-qec', line, '/dev/null'], {
      env: { ...hub.env, TERM: 'vt220' },
    })
    let screen = ''
    terminal.stdout.on('data', (text) => (screen += text))
    await waitFor('a prompt', () => screen.includes('$ '))
    terminal.stdin.write('echo "$PWD $TERM $(stty size)"; sleep 707\r')
    await waitFor('the command', () =>
      gpu.processes().some(({ command }) => command === 'sleep 707'),
    )
    terminal.stdin.write('\x03')
    await waitFor(
      'Ctrl-C to end it',
      () => !gpu.processes().some(({ command }) => command === 'sleep 707'),
    )
    terminal.stdin.write('exit 9\r')
    assert.deepEqual(await once(terminal, 'close'), [9, null])
    assert.match(screen, /\/home\/dev\/my x vt220 31 91/)
    assert.equal((await farhand('shell', 'gpu')).code, 2)
  },
)
