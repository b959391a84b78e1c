// The branches for macOS and the BSDs. Their file primitives are in files.test.ts.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { spawnSearch } from '../../src/world/search/ripgrep.ts'
import { waitFor } from '../support/basics.ts'
import { BSD } from '../support/bsd.ts'
import { startMachine } from '../support/machine.ts'
import { Random } from '../support/random.ts'
import { runScript, spawnScript, worldOn } from '../support/world.ts'
import { glob, grep } from './search/dsh-ripgrep.ts'

const files = { 'src/a.ts': 'needle\n', '~/.bash_profile': 'PATH=$PATH:/from/profile' }
const machine = await startMachine({ ...BSD, files, roundTripMs: 0 })
const world = worldOn(machine)
const running = (pattern: RegExp) =>
  machine.processes().filter(({ command }) => pattern.test(command))
after(async () => {
  spawnScript(world, 'sleep 900')
  await waitFor('a command for close to end', () => running(/^sleep 900/).length)
  await world.close()
  await machine.assertClean()
  await machine.stop()
})

test('commands run with no /proc or setsid, and with the PATH of a login', async () => {
  assert.equal((await world.connect()).system.tools, 'bsd')
  const { stdout, exitCode } = await runScript(
    world,
    'ls /proc; type -p setsid; echo ${PATH##*:}; exit 255',
  )
  assert.deepEqual([stdout, exitCode], ['/from/profile\n', 255])
  const stdin = new Random().bytes(400_000)
  assert((await world.processes.run(['cat'], { stdin })).stdout.equals(stdin))
  const results = await Promise.all(
    Array.from({ length: 12 }, (_, n) => runScript(world, `seq ${n + 1}0000`)),
  )
  for (const [n, result] of results.entries()) assert(result.stdout.endsWith(`\n${n + 1}0000\n`))
})

test('a job outlives a cut though the boot time has moved, and Stop ends its whole tree', async () => {
  const job = spawnScript(
    world,
    `(trap '' TERM; sleep 801) & set -m; (trap '' TERM; sleep 802) & echo up; wait`,
  )
  await waitFor('the tree', () => running(/^sleep 80/).length === 2)
  machine.proxy.cut()
  await waitFor('a new login', () => machine.loginCount() === 2 && world.link.state === 'connected')
  job.terminate()
  assert.deepEqual(await job.done, { exitCode: null, signal: 'SIGTERM' })
  await job.waitForExit()
  assert.deepEqual([running(/^sleep 80/), job.collected.stdout!.readFrom(0).text], [[], 'up\n'])
})

test("a terminal's foreground group is found by ps", async () => {
  const argv = ['/bin/bash', '--noprofile', '--norc', '-i']
  const terminal = await world.spawnTerminal({
    argv,
    cwd: '/srv/app',
    env: { HISTFILE: '' },
    rows: 9,
    cols: 70,
    graceMs: 300,
  })
  terminal.output.resume()
  await terminal.write('cat\r')
  const cat = await waitFor('cat', () => running(/^cat$/)[0])
  await waitFor(
    'cat in front',
    async () => (await terminal.inspectForeground())?.processGroupId === cat.pid,
  )
  await terminal.terminate()
  assert.deepEqual(running(/^cat$|--norc/), [])
})

test('searches work', async () => {
  const stdio = { stdin: 'ignore', stdout: { maxBytes: 9999 }, stderr: { maxBytes: 999 } } as const
  for (const args of [grep('needle'), glob('*.ts')]) {
    const search = spawnSearch(world, args, { cwd: '/srv/app', stdio })
    assert.equal((await search.done).exitCode, 0, search.collected.stderr!.readFrom(0).text)
    assert.match(search.collected.stdout!.readFrom(0).text, /src\/a\.ts/)
  }
})
