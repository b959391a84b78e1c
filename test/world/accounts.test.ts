// Login shells, start-up files and file systems that are not the usual ones.
import assert from 'node:assert/strict'
import { text } from 'node:stream/consumers'
import { test, type TestContext } from 'node:test'
import { findProgram } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { needs } from '../support/needs.ts'
import { runScript, spawnScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'

const AWKWARD = `printf '%s|' 'a!b' "it's" 'back\\slash' 'two\nlines'`
const TOOL = { '/tmp/nvm/bin/tool': '#!/bin/sh\necho found' }

async function open(t: TestContext, options: MachineOptions, settings = {}) {
  const machine = await startMachine(options)
  const world = worldOn(machine, settings)
  t.after(() => world.close().then(() => machine.stop()))
  return { machine, world }
}

async function assertWorks({ machine, world }: Awaited<ReturnType<typeof open>>) {
  const expected = "a!b|it's|back\\slash|two\nlines|"
  const { stdout, stderr } = await runScript(world, AWKWARD, { policy: WORKSPACE_WRITE })
  assert.deepEqual([stdout, stderr], [expected, ''])
  const piped = spawnScript(world, AWKWARD, {
    stdio: { stdin: 'ignore', stdout: 'pipe', stderr: 'pipe' },
  })
  assert.deepEqual(await Promise.all([text(piped.stdout!), text(piped.stderr!)]), [expected, ''])
  const terminal = await world.spawnTerminal({
    argv: ['echo', 'a!b'],
    cwd: '/',
    rows: 5,
    cols: 20,
    graceMs: 300,
  })
  assert.equal(await text(terminal.output), 'a!b\r\n')
  const ref = await world.files.resolve('/srv/app/sub/file')
  await world.files.writeText(ref, expected, undefined, WORKSPACE_WRITE)
  assert.equal(await machine.read('sub/file'), expected)
  assert.equal(await world.files.readText(ref), expected)
}

const NOISE = 'echo hello; printf no-newline'
const START_UP: Record<string, Record<string, string>> = {
  bash: {
    '~/.bashrc': `${NOISE}; echo err >&2\ncase $- in *i*) ;; *) return ;; esac\nPATH=/tmp/nvm/bin:$PATH`,
  },
  zsh: { '~/.zshenv': NOISE, '~/.zshrc': 'PATH=/tmp/nvm/bin:$PATH' },
  dash: { '~/.profile': `${NOISE}; PATH=/tmp/nvm/bin:$PATH` },
  fish: {
    '~/.config/fish/config.fish': `${NOISE}\nstatus is-interactive; and set -x PATH /tmp/nvm/bin $PATH`,
  },
  tcsh: { '~/.tcshrc': `${NOISE}\nif (! $?prompt) exit\nsetenv PATH /tmp/nvm/bin:$PATH\n` },
}

for (const [shell, files] of Object.entries(START_UP)) {
  test(
    `${shell} with noisy start-up files, and the PATH of its terminal`,
    needs(shell),
    async (t) => {
      const opened = await open(t, {
        shell: findProgram(shell)!,
        files: { ...files, ...TOOL },
        setup: 'chmod +x /tmp/nvm/bin/tool',
        sshdConfig: 'Banner /etc/passwd',
      })
      await assertWorks(opened)
      assert.equal((await runScript(opened.world, 'tool')).stdout, 'found\n')
      assert.deepEqual((await opened.world.account()).degraded, [])
    },
  )
}

test('start-up files that change shell and tool settings change no answer', async (t) => {
  const bashrc = `set -Cefu; export SHELLOPTS CDPATH=/usr POSIXLY_CORRECT= QUOTING_STYLE=c BLOCK_SIZE=1M
    export TZ=Asia/Tokyo LC_ALL=C.UTF-8 output=mine API_TOKEN=secret; umask 027
    stat() { echo wrong; }; head() { echo wrong; }; export -f stat head`
  const opened = await open(t, { files: { '~/.bashrc': bashrc }, setup: 'ln -sf bash /bin/sh' })
  await assertWorks(opened)
  const { stdout } = await runScript(opened.world, 'echo $TZ $output ${API_TOKEN-withheld}; umask')
  assert.equal(stdout, 'Asia/Tokyo mine withheld\n0027\n')
  assert.equal(await opened.machine.sh('stat -c %a sub/file'), '640\n')
})

test('an interactive start-up that hangs is named, and the login’s PATH still applies', async (t) => {
  const profile = 'PATH=/opt/login:$PATH; case $- in *i*) sleep 700 ;; esac # no bashrc'
  const { machine, world } = await open(t, { files: { '~/.profile': profile } })
  assert.match((await runScript(world, 'echo $PATH')).stdout, /^\/opt\/login:/)
  assert.match((await world.account()).degraded.join(), /bash hangs .* start-up files/)
  await world.close()
  await machine.assertClean(/profile|history/)
})

test('changed start-up files apply after a reconnect, and settings override them', async (t) => {
  const { machine, world } = await open(
    t,
    { files: { '~/.profile': 'export A=1 B=1' } },
    { env: { B: 'set' } },
  )
  assert.equal((await runScript(world, 'echo $A $B')).stdout, '1 set\n')
  await machine.write('/home/dev/.profile', 'export A=2 B=2')
  assert.equal((await runScript(world, 'echo $A $B')).stdout, '1 set\n')
  await world.link.reconnect()
  assert.equal((await runScript(world, 'echo $A $B')).stdout, '2 set\n')
})

test('with BusyBox alone commands run in sh, and what is degraded is said', async (t) => {
  const opened = await open(t, { busybox: true }, { confinement: 'account' })
  await assertWorks(opened)
  assert.match((await opened.world.account()).degraded.join(), /no bash.*no ripgrep/)
})

test('with nothing writable but the workspace, commands still run', async (t) => {
  const opened = await open(t, { readOnly: ['/tmp', '/var/tmp', '/dev/shm', '/home/dev'] })
  await assertWorks(opened)
  assert.equal((await runScript(opened.world, 'exit 255')).exitCode, 255)
  assert.match((await opened.world.account()).degraded.join(), /No folder is writable/)
})

test('a noexec folder serves for state, and one that another account made is passed over', async (t) => {
  const opened = await open(t, {
    mounts: { '/tmp': 'noexec' },
    setup: 'mkdir -m 777 /var/tmp/farhand-4242',
  })
  await assertWorks(opened)
  assert.equal(opened.world.link.facts!.stateDir, '/tmp/farhand-4242')
})

test('commands run on a full disk, and after their own folder was removed', async (t) => {
  const { machine, world } = await open(t, { mounts: { '/var/tmp': 'size=256k' } })
  const loud = spawnScript(world, 'head -c 3000000 /dev/zero; exit 3')
  assert.equal((await loud.done).exitCode, 3)
  assert.deepEqual(loud.collected.stdout!.readFrom(0).spillPath, undefined)
  assert(loud.collected.stdout!.readFrom(0).lossy)
  await machine.exec('cat /dev/zero >/var/tmp/fill')
  assert.equal((await runScript(world, 'echo full')).stdout, 'full\n')
  await machine.sh('rm -rf /var/tmp/*')
  assert.equal((await runScript(world, 'echo again')).stdout, 'again\n')
  await world.close()
  await machine.assertClean()
})
