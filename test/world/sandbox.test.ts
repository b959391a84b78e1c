import assert from 'node:assert/strict'
import { test } from 'node:test'
import { NoSandboxError } from '../../src/world/errors.ts'
import { RUNNERS } from '../../src/world/sandbox/runners.ts'
import { waitFor } from '../support/basics.ts'
import { landlockSetpriv } from '../support/landlock.ts'
import { startMachine } from '../support/machine.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { READ_ONLY, runScript, spawnScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'

const MACHINES: Record<string, MachineOptions> = {
  bwrap: {},
  // A bwrap that runs without confining must not be believed.
  unshare: {
    programs: {
      bwrap: '#!/bin/sh\nexit 1',
      setpriv: '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"',
    },
  },
  landlock: { hide: ['bwrap'], ...landlockSetpriv.options },
}

for (const [runner, options] of Object.entries(MACHINES)) {
  test(
    `${runner} holds commands to the permission mode`,
    runner === 'landlock' ? landlockSetpriv.needs : {},
    async (t) => {
      const mounts = {
        '/data disk/covered': 'size=1m',
        '/data disk': 'nosuid,nodev',
        '/srv/app/mounted': 'size=1m',
      }
      const machine = await startMachine({
        ...options,
        mounts,
        setup: 'ln -s app /srv/current; mkdir "/data disk/covered"',
      })
      const world = worldOn(machine)
      t.after(() => world.close().then(() => machine.stop()))
      assert.equal((await world.account()).sandbox, runner)
      const { outputDir } = world.link.facts!
      const policy = { ...WORKSPACE_WRITE, root: '/srv/current' }
      const spill = await world.saveSpill('result.txt', 'spilled')

      const allowed = await runScript(
        world,
        `echo a >a && mkdir d && mv a d/ && echo m >mounted/m && echo t >/tmp/t && echo >/dev/null; id -u; cat ${spill}`,
        { policy },
      )
      assert.deepEqual([allowed.stdout, allowed.stderr], ['4242\nspilled', ''])
      assert.equal(await machine.sh('cat d/a mounted/m /tmp/t'), 'a\nm\nt\n')

      const denial = new RegExp(world.sandboxHints().denialSignatures.join('|'), 'i')
      for (const path of ['~/x', '"/data disk/x"', '/var/tmp/x', `${outputDir}/x`]) {
        const undo = 'mount -o remount,bind,rw / 2>/dev/null'
        assert.match(
          (await runScript(world, `${undo}; echo >${path}`, { policy })).stderr,
          denial,
          path,
        )
      }
      const tamper = await runScript(world, `echo 2 >${outputDir}/../control/x.pid`, { policy })
      assert.notEqual(tamper.exitCode, 0)
      for (const path of ['x', '/tmp/x']) {
        assert.match(
          (await runScript(world, `echo >${path}`, { policy: READ_ONLY })).stderr,
          denial,
        )
      }
      await machine.sh('mkdir /dev/shm/app')
      const inMemory = { cwd: '/dev/shm/app', policy: { ...policy, root: '/dev/shm/app' } }
      await runScript(world, 'pwd >here', inMemory)
      assert.equal(await machine.sh('cat /dev/shm/app/here; rm -r /dev/shm/app'), '/dev/shm/app\n')

      const stopped = spawnScript(world, 'sleep 600', { policy })
      await waitFor('the command', () =>
        machine.processes().some(({ command }) => command === 'sleep 600'),
      )
      stopped.terminate()
      assert.equal((await stopped.done).signal, 'SIGTERM')
      await world.close()
      await machine.assertClean(/^\/tmp\/t$/)
    },
  )
}

test('with nothing that confines, a command is refused with the fixes, and does not run', async (t) => {
  const machine = await startMachine({ hide: ['bwrap', 'unshare', 'setpriv'] })
  const [world, trusting] = [worldOn(machine), worldOn(machine, { confinement: 'account' })]
  t.after(() => Promise.all([world.close(), trusting.close()]).then(() => machine.stop()))
  const refused = runScript(world, 'echo >ran', { policy: WORKSPACE_WRITE })
  await assert.rejects(refused, NoSandboxError)
  await assert.rejects(refused, /devbox.*Install bubblewrap.*confinement: account.*full access/)
  assert.equal(await machine.exists('ran'), false)
  assert.equal((await runScript(trusting, 'echo >ran', { policy: WORKSPACE_WRITE })).exitCode, 0)
})

test('a folder’s name stays a string in a Seatbelt profile', () => {
  const seatbelt = RUNNERS.find(({ name }) => name === 'seatbelt')!
  const [, profile] = seatbelt.args({ writable: ['/a") (allow default) ("\\'], state: undefined })
  assert(profile!.endsWith(String.raw`(subpath "/a\") (allow default) (\"\\"))`), profile)
})
