// Links that stall, drop or sleep.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { LinkError } from '../../src/link/errors.ts'
import { waitFor } from '../support/basics.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import { FULL_ACCESS, runScript, spawnScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'
import { open } from './bad-link.ts'

function isMasterFor({ sshConfig }: TestMachine, pid: string): boolean {
  try {
    const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
    const isMaster = words.some((word) => word.endsWith('ControlMaster=yes'))
    return words[0]!.endsWith('ssh') && isMaster && words.includes(sshConfig)
  } catch {
    return false // Not a process, or it ended meanwhile.
  }
}

describe('a link', { concurrency: 3 }, () => {
  test('is found dead by the default heartbeat, and its lane cannot land a request late', async (t) => {
    const { machine, world, proxy, state } = await open(t)
    await machine.write('late', 'old')
    const ref = await world.files.resolve('/srv/app/late')
    await world.files.readText(ref)
    // With a version that it knows, the write is sent with no look before it.
    const { version } = (await world.files.stat(ref))!
    // The far side keeps its end open, as when the hub's network has gone.
    const sshd = machine.processes().find(({ command }) => command.startsWith('sshd'))
    await machine.sh(`kill -STOP ${sshd!.pid}`)
    const write = world.files.writeText(
      ref,
      'late',
      { kind: 'replaceIfVersion', version },
      FULL_ACCESS,
    )
    await assert.rejects(write, /no answer for 25 s.*unknown/)
    await state('connected')
    await machine.sh(`kill -CONT ${sshd!.pid}`)
    assert.equal(proxy.connectionCount, 2)
    await world.close()
    await machine.assertClean()
    assert.equal(await machine.read('late'), 'old')
  })

  test('rides out a 10 s stall', async (t) => {
    const { machine, world, proxy } = await open(t)
    proxy.stall()
    const command = runScript(world, 'echo through')
    await setTimeout(10_000)
    proxy.resume()
    assert.equal((await command).stdout, 'through\n')
    assert.equal(machine.loginCount(), 1)
  })

  test('can be cut under a job, whose output resumes with no repeat or gap', async (t) => {
    const { machine, world, proxy, state } = await open(t)
    const script =
      'n=0; until [ -e stop ]; do echo $((++n)); sleep 0.02; done; echo $n >count; exit 9'
    const job = spawnScript(world, script, { policy: WORKSPACE_WRITE })
    let seen = ''
    for (let cuts = 0, offset = 0; cuts < 3; cuts++) {
      const read = await waitFor('more output', () => {
        const next = job.collected.stdout!.readFrom(offset)
        return next.text !== '' && next
      })
      seen += read.text
      offset = read.nextOffset
      proxy.refusing = cuts === 2
      proxy.cut()
    }
    await state('reconnecting')
    await machine.write('stop', '')
    const count = await waitFor(
      'the end, with the link down',
      async () => (await machine.exec('cat count')).stdout,
    )
    proxy.refusing = false
    assert.equal((await job.done).exitCode, 9)
    seen += job.collected.stdout!.readFrom(seen.length).text
    assert.equal(seen, await machine.sh(`seq ${count}`))
    await world.close()
    await machine.assertClean()
  })

  test('cut around a command’s start, runs it at most once and says which', async (t) => {
    const { machine, world, proxy, cutAtNextReply } = await open(t)
    proxy.cutAfter(100, 'up')
    await assert.rejects(runScript(world, 'echo lost >>log'), /did not run/)
    await cutAtNextReply()
    assert.equal((await runScript(world, 'echo once >>log; exit 255')).exitCode, 255)
    assert.equal(await machine.read('log'), 'once\n')
  })

  test('cut in a large write or read, tears nothing', async (t) => {
    const { machine, world, proxy } = await open(t)
    await machine.write('big', 'old')
    const ref = await world.files.resolve('/srv/app/big')
    const content = randomBytes(13_000_000).toString('base64')
    proxy.cutAfter(5_000_000, 'up')
    await assert.rejects(world.files.writeText(ref, content, undefined, FULL_ACCESS), LinkError)
    assert.equal(await machine.sh('ls -A; cat big'), 'big\nold')
    await world.files.writeText(ref, content, undefined, FULL_ACCESS)
    proxy.cutAfter(5_000_000, 'down')
    assert((await world.files.readText(ref)) === content)
    assert.equal(proxy.connectionCount, 3)
  })

  test('that is down is an error that names the machine, never a missing file', async (t) => {
    const { machine, world, proxy } = await open(t)
    await world.link.disconnect()
    proxy.refusing = true
    await assert.rejects(world.files.resolve('/srv/app'), { name: 'SshError', message: /devbox/ })
    await assert.rejects(runScript(world, 'true'), /devbox/)
    assert.equal(machine.loginCount(), 1)
  })

  test('ends terminals and piped commands with an error when cut, and their processes too', async (t) => {
    const { world, proxy, running } = await open(t, { sshdConfig: '' })
    const piped = spawnScript(world, 'sleep 701', {
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' },
    })
    const terminal = await world.spawnTerminal({
      argv: ['nohup', 'sleep', '702'],
      cwd: '/srv/app',
      rows: 5,
      cols: 20,
      graceMs: 300,
    })
    await waitFor('both', () => piped.pid < 2 ** 22 && running(/^sleep 70/).length === 2)
    const streamError = once(piped.stdout!, 'error')
    proxy.cut()
    await assert.rejects(piped.done, /devbox ended is unknown: its channel closed/)
    await assert.rejects(terminal.done, /channel closed/)
    await streamError
    await waitFor('both to end', () => running(/^sleep 70/).length === 0)
  })

  test('that is down at Stop does not hold the caller, and the command ends once it is back', async (t) => {
    const { world, proxy, running } = await open(t)
    const job = spawnScript(world, 'sleep 703')
    await waitFor('the job', () => job.pid < 2 ** 22)
    await world.link.disconnect()
    proxy.refusing = true
    job.terminate()
    await assert.rejects(job.done, /cannot be reached.*stopped when the link is back/)
    assert.equal(running(/^sleep 703/).length, 1)
    proxy.refusing = false
    await job.waitForExit()
    assert.deepEqual(running(/^sleep 703/), [])
  })

  test('that stays down past the lease ends the work, which is reported so', async (t) => {
    const { machine, world, proxy, running } = await open(t, {}, { leaseSeconds: 6 })
    const job = spawnScript(world, `trap '' TERM; sleep 704`)
    await setTimeout(12_000)
    assert.equal(running(/^sleep 704/).length, 1, 'a connected hub renews the lease')
    proxy.refusing = true
    proxy.cut()
    await waitFor('the lease to run out', () => running(/^sleep 704/).length === 0)
    await machine.assertClean()
    proxy.refusing = false
    await world.connect()
    await assert.rejects(job.done, /longer than the lease/)
    assert.equal((await runScript(world, 'echo fine')).stdout, 'fine\n')
  })

  test('whose master is killed is dialled again, and another hub on the account notices nothing', async (t) => {
    const { machine, world, running } = await open(t)
    const master = await waitFor('the master', () =>
      readdirSync('/proc').find((pid) => isMasterFor(machine, pid)),
    )
    const other = worldOn(machine)
    t.after(() => other.close())
    const job = spawnScript(other, 'sleep 706')
    await waitFor('the job', () => running(/^sleep 706/).length)
    process.kill(Number(master), 'SIGKILL')
    await waitFor('a new login', () => machine.loginCount() === 3)
    assert.equal((await runScript(world, 'echo back')).stdout, 'back\n')
    await world.close()
    job.terminate()
    assert.deepEqual(await job.done, { exitCode: null, signal: 'SIGTERM' })
    await other.close()
    await machine.assertClean()
    assert.equal(machine.loginCount(), 3)
  })

  test('refused once is not tried again, however many calls wait', async (t) => {
    const machine = await startMachine({ password: 'unused', roundTripMs: 0 })
    const world = worldOn(machine)
    t.after(() => world.close().then(() => machine.stop()))
    const calls = () => Array.from({ length: 20 }, () => world.files.resolve('/srv/app'))
    for (const pauseMs of [1500, 0]) {
      await Promise.all(calls().map((call) => assert.rejects(call, { name: 'SshError' })))
      await setTimeout(pauseMs)
    }
    assert.equal(machine.proxy.connectionCount, 1)
  })

  test('serves 30 calls and a long job with one login and one session', async (t) => {
    const { machine, world } = await open(t)
    const job = spawnScript(world, 'sleep 705')
    const results = await Promise.all(
      Array.from({ length: 30 }, (_, n) => runScript(world, `seq ${n + 1}000 | tail -1`)),
    )
    assert.deepEqual(
      results.map(({ stdout }) => stdout),
      results.map((_, n) => `${n + 1}000\n`),
    )
    job.terminate()
    assert.equal((await job.done).signal, 'SIGTERM')
    assert.equal(machine.loginCount(), 1)
  })
})
