// A command that takes over a job started ahead of it must not be able to tell.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import type { World } from '../../src/world/world.ts'
import { waitFor } from '../support/basics.ts'
import { FLAVOURS, type MachineOptions } from '../support/machine-options.ts'
import { runScript, spawnScript, standbyOn } from '../support/world.ts'
import { open } from './bad-link.ts'

const MACHINES: Record<string, MachineOptions> = {
  dash: {},
  busybox: FLAVOURS.busybox,
  bash: { setup: 'ln -sf bash /bin/sh' },
}
const ODD_FOLDER = "/srv/app/it's\n$odd"
const SCRIPTS = [
  'pwd; umask; grep "Sig[BI]" /proc/self/status; ls /proc/$$/fd; readlink /proc/$$/fd/0; exit 200',
  'env | grep -v "^SHLVL=\\|^_=" | sort; echo one >/dev/stderr; printf two >/dev/stderr; kill $$',
  `printf 'a\\0b\\n\\n\\1\\177\\377 \\\\ '; printf '\\0' >&2 # ${'long '.repeat(20_000)}`,
  'seq 300000; seq 1000000 >&2',
]

async function observe(world: World, script: string) {
  const env = { ODD: "a'\n$b", 'not-a-name': '1', root: 'mine', LOGNAME: undefined }
  const child = spawnScript(world, script, { env, cwd: ODD_FOLDER })
  const outcome = await child.done
  const streams = Object.values(child.collected).map((stream) => {
    const { nextOffset, spillPath } = stream.readFrom(0)
    return { bytes: stream.bytes().toString('latin1'), nextOffset, spilled: Boolean(spillPath) }
  })
  return { pid: child.pid, seen: { outcome, streams } }
}

describe('a job that stands by', { concurrency: 3 }, () => {
  for (const [shell, options] of Object.entries(MACHINES)) {
    test(`runs a command as a new job does, where sh is ${shell}`, async (t) => {
      const { machine, world, running } = await open(t, options)
      await machine.write(`${ODD_FOLDER}/file`, '')
      for (const script of SCRIPTS) {
        const pid = await standbyOn(machine)
        const [ahead, anew] = await Promise.all([observe(world, script), observe(world, script)])
        assert.equal(ahead.pid, pid)
        assert.deepEqual(ahead.seen, anew.seen)
      }

      await standbyOn(machine)
      await assert.rejects(world.processes.run(['no-such-program']), /no such program/)
      await standbyOn(machine)
      await assert.rejects(runScript(world, 'true', { cwd: '/missing' }), /folder \/missing/)

      await standbyOn(machine)
      const child = spawnScript(world, 'sleep 900 & sleep 900')
      await waitFor('both to start', () => running(/^sleep 900$/).length === 2)
      child.terminate()
      await child.waitForExit()
      assert.deepEqual(running(/sleep 900/), [])

      await standbyOn(machine)
      await world.close()
      await machine.assertClean()
    })
  }

  test('is replaced if something has disturbed it', async (t) => {
    const { machine, world, running } = await open(t)
    const { outputDir } = world.link.facts!
    const copiers = () => running(/^dd /).map(({ pid }) => pid)
    const disturbances = [
      async (pid: number) => {
        await machine.sh(`kill ${pid}`)
        await waitFor('it to end', () => copiers().length === 0)
      },
      async () => {
        const before = copiers()
        await machine.sh(`kill ${before.join(' ')}`)
        await waitFor('new ones', () => copiers().filter((pid) => !before.includes(pid))[1])
      },
      () => machine.sh(`rm ${outputDir}/*`),
      () => machine.sh(`cd ${outputDir}/..; rm output/* control/job* control/standby`),
    ]
    for (const disturb of disturbances) {
      const pid = await standbyOn(machine)
      await disturb(pid)
      const { exitCode, stdout, truncated } = await world.processes.run(['sh', '-c', 'echo $$'])
      assert.deepEqual([exitCode, truncated], [0, false])
      assert.ok(Number(stdout) > pid)
    }
    await world.close()
    await machine.assertClean()
  })

  test('leaves nothing when its folder has been cleared out', async (t) => {
    const { machine, world } = await open(t)
    await standbyOn(machine)
    await machine.sh(`rm -r ${world.link.facts!.stateDir}`)
    assert.equal((await runScript(world, 'echo fine')).stdout, 'fine\n')
    await world.close()
    await machine.assertClean()
  })

  test('does not carry an old login’s groups into a new one', async (t) => {
    const { machine, world } = await open(t)
    await standbyOn(machine)
    await machine.sh('echo "builders:x:4300:dev" >>/etc/group', { root: true })
    await world.link.reconnect()
    assert.match((await runScript(world, 'id -Gn')).stdout, /builders/)
  })

  test('whose link is cut around the start runs the command at most once, and says which', async (t) => {
    const { machine, world, proxy, cutAtNextReply } = await open(t)
    await standbyOn(machine)
    proxy.cutAfter(1)
    await assert.rejects(runScript(world, 'echo lost >>log'), /it did not run/)
    const pid = await standbyOn(machine)
    await cutAtNextReply()
    const { stdout } = await runScript(world, 'echo ran >>log; sleep 1; echo $$')
    assert.deepEqual([Number(stdout), await machine.read('log')], [pid, 'ran\n'])
  })
})
