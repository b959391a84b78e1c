// What outlives a command, its hub and the lease.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { WITH_PODMAN } from '../support/places.ts'
import { runScript, spawnScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'
import { open } from './bad-link.ts'

const ON_PURPOSE = [
  'nohup sleep 741 >train.log 2>&1 &',
  'cd /srv/app && nohup env --default-signal sleep 742 &',
  'setsid sleep 743 >/dev/null 2>&1 &',
]
const SURVIVORS = ['sleep 741', 'sleep 742', 'sleep 743']

async function leaveSome(world) {
  const options = { policy: WORKSPACE_WRITE, graceMs: 300 }
  await Promise.all(ON_PURPOSE.map((script) => runScript(world, script, options)))
  const job = spawnScript(world, 'nohup sleep 744 & sleep 745', options)
  await waitFor('the job', () => job.pid < 2 ** 22)
}

describe('what a finished command left on purpose', { concurrency: 2 }, () => {
  const sleeping = (running) =>
    running(/^sleep 74/)
      .map(({ command }) => command)
      .sort()

  test('survives the end of its hub, and another hub lists and stops it', async (t) => {
    const { machine, world, running } = await open(t)
    await leaveSome(world)
    await runScript(world, 'sleep 746 &', { graceMs: 300 })
    const { left, unreached } = await world.close()
    assert.deepEqual(sleeping(running), SURVIVORS)
    assert.deepEqual([left.length, unreached], [3, 0])

    const other = worldOn(machine)
    t.after(() => other.close())
    const strays = await other.strays.list()
    const { id, startedAt, ...logged } = strays.find(({ command }) => command === 'sleep 741')!
    const { pid } = running(/^sleep 741/)[0]
    const logFiles = ['/srv/app/train.log']
    const expected = {
      kind: 'left',
      command: 'sleep 741',
      cwd: '/srv/app',
      pid,
      logFiles,
      ours: false,
    }
    assert.deepEqual(logged, expected)
    assert(Math.abs(Date.now() - startedAt) < 120_000 && left.some((stray) => stray.id === id))
    for (const stray of strays) await other.strays.stop(stray.id, 1000)
    await other.close()
    await machine.assertClean()
  })

  test('survives a slow goodbye, on a disk that is slow to remove records', async (t) => {
    const rm = `#!/bin/sh
      for word; do case $word in *.exit.*) real-rm -f "$word"; sleep 1 ;; esac; done
      exec real-rm "$@"`
    const setup = `cp /usr/bin/rm /usr/bin/real-rm; echo '${rm}' >/usr/bin/rm`
    const { world, running } = await open(t, { setup })
    await runScript(world, ON_PURPOSE[0])
    await sleep(3000) // For the records of the account's probes to go.
    spawnScript(world, 'trap "" TERM; sleep 745', { graceMs: 1300 })
    await waitFor('the job', () => sleeping(running).length === 2)
    await world.close()
    await waitFor('the job to end', () => !sleeping(running).includes('sleep 745'))
    assert.deepEqual(sleeping(running), ['sleep 741'])
  })

  test("survives the lease, until which a lost hub's commands are listed too", async (t) => {
    const { machine, world, proxy, running } = await open(t, {}, { leaseSeconds: 8 })
    await leaveSome(world)
    const other = worldOn(machine)
    t.after(() => other.close())
    const orphans = async () =>
      (await other.strays.list()).filter(({ kind }) => kind === 'orphaned')
    assert.deepEqual(await orphans(), [])
    await world.link.disconnect()
    const [orphan] = await orphans()
    assert.equal(orphan.command, 'nohup sleep 744 & sleep 745')
    await waitFor(
      'the lease to run out',
      async () => !(await machine.exists(world.link.facts!.outputDir!)),
      40_000,
    )
    assert.deepEqual(sleeping(running), SURVIVORS)
    await other.close()
    proxy.refusing = true
  })

  test('is not what a hub counts when it must leave its commands out of reach', async (t) => {
    const { world, proxy, state } = await open(t)
    await runScript(world, ON_PURPOSE[0])
    const job = spawnScript(world, 'sleep 747')
    await waitFor('the job', () => job.pid < 2 ** 22)
    proxy.refusing = true
    proxy.cut()
    await state('reconnecting')
    assert.equal((await world.close()).unreached, 1)
    await assert.rejects(job.done, /out of reach. It may run on until its lease ends/)
  })
})

test(
  "places with one hostname and /var/tmp leave each other's records",
  needs('podman'),
  async (t) => {
    const enter = ['podman', 'exec', '-i', 'app']
    const { machine, world: host } = await open(t, { ...WITH_PODMAN, sshdConfig: '' })
    const container = worldOn(machine, { enter })
    t.after(() => container.close())
    const script = 'until [ -e stop ]; do sleep 0.1; done; echo whole'
    const jobs = []
    for (const world of [host, container]) {
      jobs.push(spawnScript(world, script))
      await waitFor('the job', () => jobs.at(-1).pid < 2 ** 22, 60_000)
    }
    assert.equal(host.link.facts!.stateDir, container.link.facts!.stateDir)
    for (const world of [host, container]) await world.link.reconnect()
    await machine.write('stop', '')
    for (const job of jobs) {
      assert.equal((await job.done).exitCode, 0)
      assert.equal(job.collected.stdout!.readFrom(0).text, 'whole\n')
    }
    await container.close()
  },
)
