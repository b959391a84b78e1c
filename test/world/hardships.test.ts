// Commands that meet a machine which works against them.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { waitFor } from '../support/basics.ts'
import { runScript, spawnScript } from '../support/world.ts'
import { open } from './bad-link.ts'

const UNTIL_STOP = 'until [ -e stop ]; do sleep 0.1; done'
const PIPES = { stdin: 'ignore', stdout: 'pipe', stderr: 'pipe' }

describe('a command', { concurrency: 3 }, () => {
  const limited = { sshd: '#!/bin/sh\nexec prlimit --nproc=60 /usr/sbin/sshd "$@"' }
  // The limit counts a user's processes on all test machines, unless the user is this test's alone.
  for (const [sh, uid, raise] of [
    ['dash', 4251, 'ulimit -u hard'],
    ['bash', 4252, ':'],
  ] as const) {
    test(`that forks until it cannot is stopped whole, where sh is ${sh}`, async (t) => {
      const setup = `ln -sf ${sh} /bin/sh; useradd --uid ${uid} --create-home --password '*' forker`
      const options = { programs: limited, setup, sshConfig: 'User forker' }
      const { machine, world } = await open(t, options)
      const sleepers = async () => Number((await machine.exec("pgrep -cf '^sleep 731'")).stdout)
      const script = `${raise}; while :; do sleep 731 & done`
      const job = spawnScript(world, script, { cwd: '/' })
      await waitFor('a fork to fail', async () => {
        const count = await sleepers()
        await setTimeout(1500)
        return count > 20 && count === (await sleepers())
      })
      job.terminate()
      assert.equal((await job.done).exitCode, null)
      await job.waitForExit()
      assert.equal(await sleepers(), 0)
      assert.equal((await runScript(world, 'echo fine', { cwd: '/' })).stdout, 'fine\n')
      assert.equal(machine.loginCount(), 1)
    })
  }

  test('runs on, and can be stopped, when /var/tmp is cleaned under it', async (t) => {
    const { machine, world, proxy, running, state } = await open(t, {}, { leaseSeconds: 100 })
    const finishing = runScript(world, `echo before; ${UNTIL_STOP}; echo after; exit 3`)
    const endless = spawnScript(world, 'exec sleep 732')
    await waitFor('both', () => endless.pid < 2 ** 22 && running(/^sleep 0.1/).length)
    const recorded = async () => (await machine.exec('ls /var/tmp/*/*/control/*.pid')).stdout
    const putBack = () =>
      waitFor('the records', async () => (await recorded()).split('\n').length > 2)
    await machine.sh('rm -rf /var/tmp/*')
    await putBack()

    proxy.refusing = true
    proxy.cut()
    await state('reconnecting')
    await machine.sh('rm -rf /var/tmp/*')
    proxy.refusing = false
    await putBack()
    await machine.write('stop', '')
    const { stdout, exitCode } = await finishing
    assert.deepEqual([stdout, exitCode], ['before\nafter\n', 3])
    assert.equal(running(/^sleep 732/).length, 1)
    endless.terminate()
    assert.equal((await endless.done).signal, 'SIGTERM')
    await world.close()
    await machine.assertClean()
  })

  test('keeps its output through pkill, or is marked as having lost some', async (t) => {
    const { machine, world } = await open(t)
    for (const victim of ['sh', 'dd']) {
      const { stdout } = await runScript(
        world,
        `echo hi; pkill -x ${victim}; sleep 0.3; echo after`,
      )
      assert.equal(stdout, 'hi\nafter\n')
    }
    const child = spawnScript(world, 'echo hi; sleep 0.3; pkill -9 -x dd; echo after')
    await child.done
    const { text, lossy } = child.collected.stdout!.readFrom(0)
    assert(text === 'hi\nafter\n' || lossy, JSON.stringify(text))
    assert.equal(machine.loginCount(), 1)
  })

  test('has a lease that follows the clock, and can be raised while connected', async (t) => {
    const { machine, world, proxy, running } = await open(t, {}, { leaseSeconds: 4 })
    const warden = () => machine.sh('cat /var/tmp/*/*/control/warden')
    const first = await warden()
    world.machine = { ...world.machine, leaseSeconds: 86_400 }
    await waitFor('a new warden', async () => (await warden()) !== first)
    const job = spawnScript(world, 'exec tail -f /dev/null')
    await waitFor('the job', () => job.pid < 2 ** 22)
    proxy.refusing = true
    proxy.cut()
    await machine.sh('for n in $(seq 30); do pkill -9 -x sleep || :; sleep 0.25; done')
    assert.equal(running(/^tail -f/).length, 1)
    proxy.refusing = false
  })

  for (const roundTripMs of [0, 20]) {
    test(`that is durable delivers every byte across cuts, at its reader's pace (${roundTripMs} ms)`, async (t) => {
      const { machine, world, proxy } = await open(t, { sshdConfig: '', roundTripMs })
      const script = 'seq 10000000; echo done >&2; touch finished; exit 5'
      const child = spawnScript(world, script, { stdio: PIPES, durable: true })
      await waitFor(
        'a second segment',
        async () => (await machine.exec('ls /var/tmp/*/*/output/*.stdout.*')).stdout,
      )
      assert.equal(await machine.exists('finished'), false)
      const hash = createHash('md5')
      proxy.cutAfter(8_000_000, 'down')
      for await (const chunk of child.stdout!) hash.update(chunk)
      assert.equal(`${hash.digest('hex')}  -\n`, await machine.sh('seq 10000000 | md5sum'))
      assert.deepEqual([String(child.stderr!.read()), (await child.done).exitCode], ['done\n', 5])
      assert.equal(machine.loginCount(), 2)
      // The text is 79 MB, and is compressed for a far machine.
      if (roundTripMs > 0) assert.ok(proxy.bytes.down < 40_000_000, `${proxy.bytes.down} bytes`)
    })
  }
})
