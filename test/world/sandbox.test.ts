import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { after, before, describe, test, type TestContext } from 'node:test'
import { examine } from '../../src/world/doctor.ts'
import { NoSandboxError } from '../../src/world/errors.ts'
import { shouldAskAboutSandbox } from '../../src/world/sandbox/consent.ts'
import { sandboxNote } from '../../src/world/sandbox/note.ts'
import { RUNNERS } from '../../src/world/sandbox/runners.ts'
import type { World } from '../../src/world/world.ts'
import { tempFolder, waitFor } from '../support/basics.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { fileNeeds } from '../support/needs.ts'
import { READ_ONLY, runScript, spawnScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'

fileNeeds('bwrap', 'perl', 'tmux', 'screen', 'git', 'python3')

/** A bwrap that runs without confining must not be believed. */
const LYING_BWRAP = '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"'
const MACHINES: [runner: string, options: MachineOptions][] = [
  ['bwrap', {}],
  ['unshare', { programs: { bwrap: LYING_BWRAP } }],
  ['landlock', { noNamespaces: true }],
  ['unshare', { rootLogin: true }],
  ['bwrap', { rootLogin: true, hide: ['perl'] }],
  ['landlock', { rootLogin: true, noNamespaces: true }],
]
const ACCELERATORS =
  'nvidia0 nvidiactl nvidia-caps/cap1 kfd dri/renderD128 accel/accel0 davinci0 davinci_manager infiniband/uverbs0'

// The accelerators are copies of /dev/zero. No driver has the disk's number.
const SET_UP = `ln -s app /srv/current; mkdir "/data disk/covered"
  mkdir /dev/nvidia-caps /dev/dri /dev/accel /dev/infiniband
  for node in ${ACCELERATORS} other; do mknod -m 666 /dev/$node c 1 5; done
  mknod -m 666 /dev/disk b 4000 0
  mkdir -p /etc/ssh/ssh_config.d /run/screen; chmod 777 /run/screen
  echo 'Port 2299' >/etc/policy; echo 'Include /etc/policy' >/etc/ssh/ssh_config.d/site.conf
  install -d -o dev /srv/repo /srv/tree /srv/other /srv/sets /run/user/4242 /run/user/0`
const GIT = 'git -c user.name=a -c user.email=a@b -c safe.directory="*"'

const AGENT = join(tempFolder('agent'), 'socket')
const agent = spawn('ssh-agent', ['-D', '-a', AGENT], { stdio: 'ignore' })
after(() => agent.kill())
await waitFor('the ssh agent', () => existsSync(AGENT))

for (const [runner, options] of MACHINES) {
  describe(`${runner}, as ${options.rootLogin ? 'root' : 'a user'}`, () => {
    const uid = options.rootLogin ? 0 : 4242
    const policy = { ...WORKSPACE_WRITE, root: '/srv/current' }
    let machine: TestMachine
    let world: World
    const run = (script: string, more: object = {}) => runScript(world, script, { policy, ...more })
    const succeeds = async (script: string, more: object = {}) => {
      const { exitCode, stdout, stderr } = await run(script, more)
      assert.deepEqual({ exitCode, stderr }, { exitCode: 0, stderr: '' })
      return stdout
    }
    const isDenied = async (script: string, more: object = {}) => {
      const denial = new RegExp(world.sandboxHints().denialSignatures.join('|'), 'i')
      assert.match((await run(script, more)).stderr, denial, script)
    }

    before(async () => {
      const mounts = {
        '/data disk/covered': 'size=1m',
        '/data disk': 'nosuid,nodev',
        '/srv/app/mounted': 'size=1m',
      }
      machine = await startMachine({
        ...options,
        mounts,
        setup: SET_UP,
        sshConfig: `ForwardAgent yes\nIdentityAgent ${AGENT}`,
      })
      world = worldOn(machine, { writable: ['~/.cache', '/srv/sets', '/srv/sets/inner'] })
      const { sandbox, sandboxFaults } = await world.account()
      assert.equal(sandbox, runner, JSON.stringify(sandboxFaults))
    })
    after(() => world.close().then(() => machine.stop()))

    test('writes go to the workspace, /tmp and the folders of the setting', async () => {
      const spill = `${world.link.facts!.outputDir}/spill`
      await machine.write(spill, 'spilled')
      const script = `echo a >a && mkdir d && mv a d/ && echo m >mounted/m && echo t >/tmp/t
        echo c >~/.cache/c; echo s >/srv/sets/s; echo >/dev/null; id -u >/dev/stdout; cat ${spill}`
      assert.equal(await succeeds(script), `${uid}\nspilled`)
      const written = await machine.sh('cat d/a mounted/m /tmp/t ~/.cache/c /srv/sets/s')
      assert.equal(written, 'a\nm\nt\nc\ns\n')
      await machine.sh('mkdir /dev/shm/app')
      await succeeds('pwd >here', {
        cwd: '/dev/shm/app',
        policy: { ...policy, root: '/dev/shm/app' },
      })
      assert.equal(await machine.read('/dev/shm/app/here'), '/dev/shm/app\n')
    })

    test('npm, which words a refusal in its own way, is seen to be denied', async () => {
      const path = dirname(process.execPath)
      await isDenied(`PATH=${path}:$PATH; cd /tmp; echo '{"name":"a","version":"1.0.0"}' >package.json
        npm pack --offline --cache ~/.npm`)
    })

    test('and nowhere else', async () => {
      const { outputDir } = world.link.facts!
      await succeeds('ln -s / /srv/sets/inner')
      const undo = 'for m in / /srv ~; do mount -o remount,bind,rw $m; done 2>/dev/null'
      for (const path of ['~/x', '"/data disk/x"', '/var/tmp/x', `${outputDir}/x`]) {
        await isDenied(`${undo}; echo >${path}`)
      }
      for (const path of ['x', '/tmp/x', '~/.cache/x']) {
        await isDenied(`${undo}; echo >${path}`, { policy: READ_ONLY })
      }
      assert.notEqual((await run(`echo 2 >${outputDir}/../control/x.pid`)).exitCode, 0)
      await run(`unshare -Urm sh -c '${undo}; echo >~/x'
        for process in /proc/[0-9]*; do echo >$process/root$HOME/x; done`)
      assert.equal(await machine.exists(`${machine.home}/x`), false)
    })

    test('accelerators work, and disks and the kernel’s settings are closed', async () => {
      const use = `cd /dev; for node in ${ACCELERATORS}; do [ -c $node ] && echo >$node || exit; done`
      await succeeds(use, { policy: READ_ONLY })
      await succeeds('echo name >/proc/self/comm', { policy: READ_ONLY }).catch((error) => {
        // Unlike a real container's, this machine's /proc/sys is open to its root.
        if (!(uid === 0 && runner === 'landlock')) throw error
      })
      const opened = await run(`mknod own c 1 5; [ -e own ] && echo made
        [ -c /dev/other ] && echo >/dev/other && echo other
        [ -b /dev/disk ] && true 2>&1 >/dev/disk | grep -v denied
        true >>/proc/sys/kernel/hostname && echo kernel`)
      assert.equal(opened.stdout, '')
    })

    test('multiprocessing, ssh and files of other owners work', async () => {
      const pool = 'import multiprocessing as m; print(m.Pool(2).map(abs, [-1]))'
      assert.equal(await succeeds(`/usr/bin/python3 -c '${pool}'`), '[1]\n')
      assert.equal(await succeeds('ssh -T -G example | grep ^port'), 'port 2299\n')
      assert.equal((await run('ssh-add -l')).stdout, 'The agent has no identities.\n')
      if (uid !== 0) return
      await machine.sh('mkdir -m 700 site; echo old >site/f; chown -R 33:33 site')
      await succeeds('echo new >site/f; chmod 640 site/f; chown 33:34 site/f')
      assert.equal(await machine.sh('cat site/f; stat -c %u:%g site/f'), 'new\n33:34\n')
    })

    test('a worktree, a submodule and a subfolder can commit, and a forged .git opens nothing', async () => {
      await machine.sh(`cd /srv/repo; ${GIT} init -q; mkdir sub; ${GIT} commit -qm 0 --allow-empty
        ${GIT} -c protocol.file.allow=always submodule add -q /srv/repo module
        ${GIT} worktree add -q /srv/tree; echo gitdir: /srv/repo/.git/worktrees/tree >/srv/other/.git`)
      const at = (root: string) => ({ cwd: root, policy: { ...policy, root } })
      for (const root of ['/srv/repo/sub', '/srv/repo/module', '/srv/tree']) {
        await succeeds(`echo >f; ${GIT} add f && ${GIT} commit -qm 1`, at(root))
        await isDenied('echo >/srv/repo/outside', at(root))
      }
      await isDenied('echo >/srv/repo/.git/x', at('/srv/other'))
    })

    test('the user’s tmux and screen, and a command’s, stay apart', async () => {
      const outside = 'touch ~/escaped'
      await succeeds('tmux new -d -s agent "sleep 700"; screen -dmS agent sleep 700')
      await machine.sh(`tmux new -d -s user 'touch ~/free; sleep 700'; screen -dmS user sleep 700`)
      await waitFor('the user’s own session', () => machine.exists(`${machine.home}/free`))
      assert.equal(await succeeds('tmux ls -F "#S"'), 'agent\n')
      assert.doesNotMatch((await run('screen -ls')).stdout, /user/)
      await isDenied(`tmux new -d '${outside}'`, { policy: READ_ONLY })
      await succeeds(`tmux new -d '${outside}; tmux wait -S tried'; tmux wait tried`)
      if (runner !== 'landlock') {
        assert.notEqual((await run(`tmux -S /tmp/tmux-${uid}/default ls`)).exitCode, 0)
        await machine.sh(`echo open >/run/user/${uid}/bus`)
        assert.equal((await run(`cat /run/user/${uid}/bus`)).stdout, '')
      }
      assert.equal(await machine.exists(`${machine.home}/escaped`), false)
    })

    test('a terminal works, what nohup started lives on, and Stop ends a command', async () => {
      const size = { rows: 5, cols: 20, graceMs: 300 }
      const argv = ['sh', '-c', 'stty size >/dev/tty']
      const terminal = await world.spawnTerminal({ argv, cwd: '/', policy, ...size })
      assert.equal(await text(terminal.output), '5 20\r\n')

      await succeeds(`nohup sh -c 'until [ -e go ]; do sleep .1; done; echo >lived' &>/dev/null &`)
      await machine.sh('echo >go')
      await waitFor('the child', () => machine.exists('lived'))

      const stopped = spawnScript(world, 'sleep 600', { policy })
      const isRunning = () => machine.processes().some(({ command }) => command === 'sleep 600')
      await waitFor('the command', isRunning)
      stopped.terminate()
      assert.equal((await stopped.done).signal, 'SIGTERM')
      await waitFor('its end', () => !isRunning())
    })
  })
}

async function open(t: TestContext, options: MachineOptions, ...settings: object[]) {
  const machine = await startMachine(options)
  const worlds = settings.map((setting) => worldOn(machine, setting))
  t.after(() => Promise.all(worlds.map((world) => world.close())).then(() => machine.stop()))
  return { machine, worlds }
}

test('with nothing that confines, a command is refused with the real reason', async (t) => {
  const { machine, worlds } = await open(
    t,
    { noNamespaces: true, hide: ['perl'] },
    {},
    { confinement: 'required' },
    { confinement: 'account' },
    { writable: ['/'] },
  )
  const [world, , trusting, wideOpen] = worlds
  const refused = runScript(world, 'echo >ran', { policy: WORKSPACE_WRITE })
  await assert.rejects(refused, NoSandboxError)
  await assert.rejects(refused, /bwrap failed .*namespace.* perl is not .*confinement=account/)
  assert.equal(await machine.exists('ran'), false)
  const asks = worlds.map(async (one) => shouldAskAboutSandbox(one.machine, await one.account()))
  assert.deepEqual(await Promise.all(asks), [true, false, false, false])
  for (const one of [trusting, wideOpen]) {
    assert.equal((await runScript(one, 'echo >~/ran', { policy: WORKSPACE_WRITE })).exitCode, 0)
  }
  await assert.rejects(runScript(wideOpen, 'echo >ran', { policy: READ_ONLY }), NoSandboxError)
})

test('file tools may write in the same further folders as commands', async (t) => {
  const setup = 'install -d -o dev /srv/sets /srv/added; ln -s sets /srv/link'
  const { machine, worlds } = await open(
    t,
    { setup },
    { writable: ['~/.cache', '/srv/link'] },
    { writable: ['/'] },
  )
  const policy = { ...WORKSPACE_WRITE, extraRoots: ['/srv/added', '/only/on/the/hub'] }
  const write = async ({ files }: World, path: string) =>
    files.writeText(await files.resolve(path), 'file', undefined, policy)
  for (const path of ['/home/dev/.cache/new/f', '/srv/sets/f', '/srv/added/f']) {
    await write(worlds[0], path)
    await runScript(worlds[0], `echo , command >>${path}`, { policy })
    assert.equal(await machine.read(path), 'file, command\n')
  }
  await assert.rejects(write(worlds[0], '/home/dev/.cache2'), { code: 'FS_SANDBOX_DENIED' })
  await write(worlds[1], '/home/dev/.cache2')
  assert.match(
    sandboxNote(worlds[0].machine, worlds[0].link.facts!),
    /write in "~\/.cache", "\/srv\/link"/,
  )
})

test('the first Landlock still confines, and the doctor says what it lacks', async (t) => {
  const perl = '#!/bin/sh\ncase $2 in print*) echo 1 ;; *) exec /usr/bin/real-perl "$@" ;; esac'
  const setup = `mv /usr/bin/perl /usr/bin/real-perl; mv /usr/bin/old-perl /usr/bin/perl`
  const options = { noNamespaces: true, programs: { 'old-perl': perl }, setup }
  const { machine, worlds } = await open(t, options, {})
  const script = 'echo kept >~/f; echo a >a; mkdir d; mv a d/; cat d/a'
  await machine.sh('echo before >~/f')
  assert.equal((await runScript(worlds[0], script, { policy: WORKSPACE_WRITE })).stdout, 'a\n')
  assert.equal(await machine.sh('cat ~/f'), 'before\n')
  const findings = await Array.fromAsync(examine(worlds[0]))
  assert.match(findings.find(({ id }) => id === 'sandbox.old-landlock')!.text, /truncate.*rename/)
})

test('a folder’s name stays a string in a Seatbelt profile', () => {
  const seatbelt = RUNNERS.find(({ name }) => name === 'seatbelt')!
  const [, profile] = seatbelt.args({ writable: ['/a") (allow default) ("\\'] } as any, {} as any)
  assert(profile!.endsWith(String.raw`(subpath "/a\") (allow default) (\"\\"))`), profile)
})
