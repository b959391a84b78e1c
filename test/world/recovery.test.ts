// Commands that the hub has lost sight of for a while.
import assert from 'node:assert/strict'
import type { PassThrough } from 'node:stream'
import { describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { settlesWithin } from '../../src/link/waiting.ts'
import type { RemoteProcess } from '../../src/world/processes.ts'
import type { World } from '../../src/world/world.ts'
import { waitFor } from '../support/basics.ts'
import type { TestMachine } from '../support/machine.ts'
import { runScript, spawnScript } from '../support/world.ts'
import { open } from './bad-link.ts'

/** Starts a process of the account that has this PID and leads a session. */
async function reusePid(machine: TestMachine, pid: number) {
  await waitFor('the PID to be free', async () => !(await machine.exists(`/proc/${pid}`)))
  const sleeper = 'setsid setpriv --reuid dev sleep 799 </dev/null >/dev/null 2>&1'
  const script = `echo ${pid - 1} >/proc/sys/kernel/ns_last_pid; ${sleeper} & echo $!`
  assert.equal(await machine.sh(script, { root: true }), `${pid}\n`)
  await waitFor('the stranger', () => machine.processes().some((process) => process.pid === pid))
}

async function assertStopSpares(machine: TestMachine, job: RemoteProcess, pid: number) {
  await reusePid(machine, pid)
  job.terminate()
  await job.waitForExit()
  assert.equal(machine.processes().filter(({ command }) => /sleep 799/.test(command)).length, 1)
}

/** Whether a job's output is still being copied. */
async function isCapturing(machine: TestMachine, world: World) {
  const { outputDir } = world.link.facts!
  const copiers = `ls -l /proc/[0-9]*/fd/1 | grep -F ${outputDir}/`
  return (await machine.exec(copiers)).stdout !== ''
}

describe('a command', { concurrency: 2 }, () => {
  test('that ends after Disconnect is seen when its output is asked for', async (t) => {
    const { machine, world, running } = await open(t)
    const job = spawnScript(world, 'until [ -e stop ]; do sleep 0.1; done; echo last; exit 4')
    await waitFor('the job', () => job.pid < 2 ** 22)
    await waitFor('its output to be copied', () => isCapturing(machine, world))
    await world.link.disconnect()
    await machine.write('stop', '')
    await waitFor('its end', () => running(/until \[ -e stop/).length === 0)
    await waitFor('its output to end', async () => !(await isCapturing(machine, world)))
    assert.equal(machine.loginCount(), 1)
    await world.processes.refreshOutput()
    assert.equal(job.collected.stdout!.readFrom(0).text, 'last\n')
    assert.equal((await job.done).exitCode, 4)
  })

  test('that is stopped before its start was heard of ends once the link is back', async (t) => {
    const { world, proxy, running, state, cutAtNextReply } = await open(t)
    await cutAtNextReply()
    proxy.refusing = true
    const job = spawnScript(world, 'sleep 711')
    await state('reconnecting')
    await waitFor('the job', () => running(/^sleep 711/).length)
    job.terminate()
    await assert.rejects(job.done, /stopped when the link is back/)
    proxy.refusing = false
    await waitFor('a new login', () => world.connect().catch(() => undefined))
    assert(await job.waitForExit(AbortSignal.timeout(20_000)))
    assert.deepEqual(running(/^sleep 711/), [])
  })

  test('that waits to be stopped on a machine that is down backs off', async (t) => {
    const { world, proxy } = await open(t)
    const job = spawnScript(world, 'sleep 712')
    await waitFor('the job', () => job.pid < 2 ** 22)
    await world.link.disconnect()
    proxy.refusing = true
    let dials = 0
    world.link.on('state', () => (dials += Number(world.link.state === 'connecting')))
    job.terminate()
    await setTimeout(12_000)
    assert(dials <= 5, `${dials} dials`)
    proxy.refusing = false
    await waitFor('a new login', () => world.connect().catch(() => undefined))
    assert(await job.waitForExit(AbortSignal.timeout(20_000)))
  })

  test('that a caller waits for is looked after even through Disconnect', async (t) => {
    const { machine, world } = await open(t)
    const script = 'until [ -e stop ]; do sleep 0.1; done; echo OK'
    const job = spawnScript(world, script, { outputAtEnd: true })
    await waitFor('the job', () => job.pid < 2 ** 22)
    await world.link.disconnect()
    await machine.write('stop', '')
    assert.equal((await job.done).exitCode, 0)
    assert.equal(job.collected.stdout!.readFrom(0).text, 'OK\n')
  })

  test('finds the link back by itself after a reconnect that failed', async (t) => {
    const { world, proxy, state } = await open(t)
    proxy.refusing = true
    await assert.rejects(world.link.reconnect())
    proxy.refusing = false
    await state('connected')
  })

  test('that has ended unseen is not mistaken for a process that took its PID', async (t) => {
    const { machine, world, running } = await open(t)
    const job = spawnScript(world, 'exec sleep 713')
    await waitFor('the job', () => job.pid < 2 ** 22)
    await world.link.disconnect()
    await machine.sh(`kill ${job.pid}`)
    await waitFor('its supervisor to end', () => running(/sleep 713/).length === 0)
    await waitFor('its output to end', async () => !(await isCapturing(machine, world)))
    await assertStopSpares(machine, job, job.pid)
  })

  test('does not pass Stop on to a process that took the PID of one of its children', async (t) => {
    const { machine, world, running } = await open(t)
    const job = spawnScript(world, 'sleep 714 >/dev/null 2>&1 &')
    await job.done
    const child = await waitFor('the child', () => running(/^sleep 714/)[0])
    const requests = world.link.requestCount
    await waitFor('the child to be noted', () => world.link.requestCount > requests + 2)
    await world.link.disconnect()
    await machine.sh(`kill ${child.pid}`)
    await waitFor('its supervisor to end', () => running(/sleep 714/).length === 0)
    await assertStopSpares(machine, job, child.pid)
  })

  test('outlives a cut although the state folder was cleared out after a reconnect', async (t) => {
    const { machine, world, proxy } = await open(t)
    await world.link.reconnect()
    await world.account()
    await machine.sh('rm -rf /var/tmp/*')
    const job = runScript(world, 'touch up; until [ -e stop ]; do sleep 0.1; done; echo whole')
    await waitFor('the job', () => machine.exists('up'))
    proxy.cut()
    await machine.write('stop', '')
    assert.equal((await job).stdout, 'whole\n')
    await world.close()
    await machine.assertClean()
  })

  test('on a machine with nothing writable is ended after a cut', async (t) => {
    const readOnly = ['/tmp', '/var/tmp', '/dev/shm', '/home/dev']
    const { world, proxy, running } = await open(t, { readOnly })
    const job = spawnScript(world, 'sleep 715')
    await waitFor('the job', () => job.pid < 2 ** 22)
    proxy.cut()
    await assert.rejects(job.done, /channel closed/)
    await job.waitForExit()
    assert.deepEqual(running(/^sleep 715/), [])
  })

  test('whose piped output nobody reads still reports Stop', async (t) => {
    const { world } = await open(t)
    const stdio = { stdin: 'ignore', stdout: 'pipe', stderr: 'pipe' }
    const child = spawnScript(world, 'yes >&2', { stdio })
    await waitFor('a full pipe', () => (child.stderr as PassThrough).writableNeedDrain)
    child.terminate()
    assert(await settlesWithin(child.done, 20_000))
    assert.equal((await child.done).exitCode, null)
  })
})

test('closing spares a process that took the PID of a warden that was ended', async (t) => {
  const { machine, world, running } = await open(t)
  const warden = Number.parseInt(await machine.sh('cat /var/tmp/farhand-*/*/control/warden'))
  await machine.sh(`kill -9 ${warden}; pkill -9 -x sleep`)
  await reusePid(machine, warden)
  await world.close()
  await machine.assertClean(/sleep 799/)
  assert.equal(running(/sleep 799/).length, 1)
})
