// Login shells, start-up files and file systems that are not the usual ones.
import assert from 'node:assert/strict'
import { text } from 'node:stream/consumers'
import { after, before, describe, test, type TestContext } from 'node:test'
import { utf8Locale } from '../../src/world/account/locale.ts'
import { examine } from '../../src/world/doctor.ts'
import type { World } from '../../src/world/world.ts'
import { findProgram } from '../support/basics.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { needs } from '../support/needs.ts'
import { POWERSHELL } from '../support/powershell.ts'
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
  xonsh: { '~/.xonshrc': "print('hello')\n$PATH.insert(0, '/tmp/nvm/bin')\n" },
  elvish: { '~/.config/elvish/rc.elv': 'echo hello\nset paths = [/tmp/nvm/bin $@paths]\n' },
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

const TERMINAL = `case $- in *i*) ;; *) return ;; esac
umask 077; ulimit -S -n 777
export LANG=zh_CN.GBK LC_TIME=C LD_LIBRARY_PATH=/opt/cuda: ODD="it's
two lines" TOKENIZERS_PARALLELISM=false GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=a.b GIT_CONFIG_VALUE_0=c
export PEM_KEY='begin
secretvalue=' HF_TOKEN=hf-value WANDB_API_KEY=wandb-value BOTH=profile
unset MAIL
conda() { export CONDA_DEFAULT_ENV=$2; }
echo >>/tmp/profile-runs
`

describe('a terminal’s profile', needs('git'), () => {
  let machine: TestMachine
  let world: World
  const confined = { policy: WORKSPACE_WRITE }
  const printed = async (script: string, more: object = confined) => {
    const { stdout, stderr } = await runScript(world, script, more)
    return stdout + stderr
  }

  before(async () => {
    machine = await startMachine({
      files: { '~/.bashrc': `export EARLY_TOKEN=early-value\n${TERMINAL}` },
      // One locale is the other under a new name, since compiling it takes seconds.
      setup: 'cp -R /usr/lib/locale/C.utf8 /usr/lib/locale/zh_CN.utf8',
    })
    world = worldOn(machine, { passEnv: ['HF_TOKEN', 'EARLY_TOKEN'], env: { BOTH: 'setting' } })
  })
  after(() => world.close().then(() => machine.stop()))

  test('gives commands its variables, limits and functions, in UTF-8, and is run once', async () => {
    const script = `umask; ulimit -n; echo $LANG $LC_TIME $BOTH $LD_LIBRARY_PATH \${MAIL-none}
      echo "$ODD"; echo 中|wc -m; conda activate ml; echo $CONDA_DEFAULT_ENV; env | grep -e FARHAND_H -e BASH_ENV`
    const expected = "0077\n777\nzh_CN.UTF-8 C setting /opt/cuda: none\nit's\ntwo lines\n2\nml\n"
    assert.equal(await printed(script), expected)
    assert.equal(await printed(script, {}), expected)
    assert.equal(await machine.read('/tmp/profile-runs'), '\n')
    const ref = await world.files.resolve('/srv/app/private')
    await world.files.writeText(ref, '', undefined, WORKSPACE_WRITE)
    assert.equal(await machine.sh('stat -c %a private'), '600\n')
  })

  test('gives a terminal its functions too', async () => {
    const argv = ['/bin/bash', '--noprofile', '--norc', '-i']
    const spec = { argv, cwd: '/srv/app', rows: 5, cols: 200, graceMs: 300, ...confined }
    const terminal = await world.spawnTerminal(spec)
    await terminal.write('conda activate ml; echo "in $CONDA_DEFAULT_ENV"; exit\n')
    assert.match(await text(terminal.output), /in ml/)
  })

  test('keeps its secrets on the machine, and from commands unless they are named', async () => {
    const script =
      'echo $HF_TOKEN $EARLY_TOKEN ${WANDB_API_KEY-no} $TOKENIZERS_PARALLELISM; git config a.b'
    assert.equal(await printed(script), 'hf-value early-value no false\nc\n')
    assert.match(await printed(script, { withholdsNothing: true }), /wandb-value/)
    assert.doesNotMatch(
      JSON.stringify([await world.account(), world.link.facts!.environment]),
      /-value|secretvalue/,
    )
    const findings = await Array.fromAsync(examine(world))
    assert.equal(
      findings.find(({ id }) => id === 'shell.withheld')?.values.names,
      'PEM_KEY, WANDB_API_KEY',
    )
  })

  test('cannot make the sandbox load a library from the workspace', async (t) => {
    // An empty entry in LD_LIBRARY_PATH is the current folder. bwrap needs this library, and bash does not.
    await machine.write('libcap.so.2', 'not a library')
    t.after(() => machine.sh('rm libcap.so.2'))
    assert.equal(await printed('echo ran'), 'ran\n')
  })

  test('is read again when it has changed, once for commands that start together', async () => {
    await machine.sh(
      `mkdir ~/new; ln -s /bin/echo ~/new/fresh; echo 'PATH=~/new:$PATH' >>~/.bashrc`,
    )
    assert.deepEqual(await Promise.all([printed('fresh 1'), printed('fresh 2')]), ['1\n', '2\n'])
    assert.equal(await machine.read('/tmp/profile-runs'), '\n\n')
  })

  for (const last of ['exec tmux', '[ -n "$TMUX" ] || { tmux; exit; }', 'exec zsh']) {
    test(`keeps what was set before a last line of: ${last}`, needs('tmux', 'zsh'), async () => {
      await machine.write('/home/dev/.zshrc', 'export FROM_ZSH=zsh')
      await machine.write('/home/dev/.bashrc', `${TERMINAL}PATH=/opt/early:$PATH\n${last}`)
      const output = await printed(
        'conda activate ml; echo ${PATH%%:*} $CONDA_DEFAULT_ENV $FROM_ZSH $TMUX',
        {},
      )
      assert.equal(output, `/opt/early ml${last === 'exec zsh' ? ' zsh' : ''}\n`)
      assert.deepEqual((await world.account()).loginFaults, [])
    })
  }
})

test(
  'where the login shell is not bash, conda’s own functions for bash are used',
  needs('zsh'),
  async (t) => {
    const { world } = await open(t, {
      shell: findProgram('zsh')!,
      files: {
        '~/.zshrc': 'export CONDA_EXE=~/conda/bin/conda\nexec tmux',
        '~/conda/etc/profile.d/conda.sh': 'conda() { echo "$1d"; }',
      },
    })
    assert.equal((await runScript(world, 'conda activate')).stdout, 'activated\n')
  },
)

test(
  'under PowerShell too, a secret is passed on without leaving the machine',
  needs('pwsh'),
  async (t) => {
    const sshdConfig = 'SetEnv HF_TOKEN=hf-value API_KEY=api-value PLAIN=plain'
    const { world } = await open(t, { ...POWERSHELL, sshdConfig }, { passEnv: ['HF_TOKEN'] })
    const { stdout } = await runScript(world, 'echo $HF_TOKEN ${API_KEY-no} $PLAIN')
    assert.equal(stdout, 'hf-value no plain\n')
    assert.equal(world.link.facts!.system.hasSh, false)
    assert.doesNotMatch(JSON.stringify(world.link.facts!.environment), /-value/)
  },
)

test('a locale becomes the nearest one that is UTF-8 and installed', () => {
  const locales = ['C.utf8', 'de_DE.utf8']
  const rows = [
    [{}, { LANG: 'C.UTF-8' }],
    [{ LANG: 'de_DE.UTF-8', LC_COLLATE: 'C', LC_TERMINAL: 'iTerm2' }, {}],
    [
      { LANG: 'de_DE@euro', LC_ALL: 'C' },
      { LANG: 'de_DE.UTF-8', LC_ALL: 'C.UTF-8' },
    ],
    [
      { LANG: 'en_US.UTF-8', LC_MESSAGES: 'zh_CN.GBK' },
      { LANG: 'C.UTF-8', LC_MESSAGES: 'C.UTF-8' },
    ],
  ]
  for (const [values, changes] of rows) assert.deepEqual(utf8Locale({ values, locales }), changes)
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
