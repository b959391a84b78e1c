import assert from 'node:assert/strict'
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../src/dsh/anchors.ts'
import { mustRun, quote, tempFolder, waitFor } from '../support/basics.ts'
import { afterScript, createDsh, DSH_BIN } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { buildPackage } from '../support/plugin.ts'

const machine = await startMachine()
after(() => machine.stop())
const source = tempFolder('package')
await buildPackage(source)

const hub = () => createDsh({ machines: [machine], env: { npm_config_offline: 'true' } })
const profile = (dsh, name) => join(dsh.dshHome, 'profiles', name)
const farhand = (dsh, folder, ...args) =>
  dsh.run([process.execPath, join(folder, 'dist/farhand.js'), ...args])

function succeeded({ code, stdout, stderr }) {
  assert.equal(code, 0, stdout + stderr)
  return stdout
}

async function assertRuns(dsh, task) {
  const played = dsh.model.on(task, (agent) => agent.bash('uname -n; pwd'))
  const outcome = await farhand(dsh, source, 'run', '--json', '--', 'devbox:/srv/app', task)
  const { answer } = JSON.parse(succeeded(await afterScript(played, outcome)))
  assert.equal(answer, 'devbox\n/srv/app')
}

test("through npx from a tarball, setup outlasts npx's cache, and uninstall undoes it", async () => {
  const dsh = await hub()
  const tarball = succeeded(await dsh.run(['npm', 'pack', '--silent', source])).trim()
  assert.match((await farhand(dsh, source, 'run', 'devbox:', 'task')).stderr, /run `farhand setup`/)
  const output = succeeded(await dsh.run(['npx', '--yes', `./${tarball}`, 'setup']))
  assert.match(output, /installed in dsh 0\.1[^]*`dsh web`[^]*farhand run/)
  assert(
    statSync(join(profile(dsh, 'web'), 'node_modules/dsh-farhand/src/ssh/askpass.sh')).mode & 0o100,
  )

  rmSync(join(dsh.home, '.npm'), { recursive: true })
  rmSync(join(dsh.cwd, tarball))
  succeeded(await dsh.run(['dsh', 'plugin', '--profile', 'headless', 'install']))
  await assertRuns(dsh, '--help is a task too')

  const [{ anchor }] = new Anchors(join(dsh.dshHome, 'farhand')).list()
  succeeded(await farhand(dsh, source, 'uninstall', '--dry-run'))
  assert(statSync(anchor).isDirectory())
  assert.match(succeeded(await farhand(dsh, source, 'uninstall')), /Retired devbox:\/srv\/app/)
  assert(statSync(anchor).isFile())
  for (const name of ['web', 'headless']) {
    assert.doesNotMatch(readFileSync(join(profile(dsh, name), 'package.json'), 'utf8'), /farhand/)
    assert.doesNotMatch(readdirSync(profile(dsh, name)).join(), /farhand/)
  }
})

test('through npx from a git URL, with a dsh that is not on PATH', async () => {
  const dsh = await hub()
  rmSync(join(dsh.bin, 'dsh'))
  const repository = join(tempFolder(), 'dsh-farhand')
  cpSync(source, repository, { recursive: true })
  const commit =
    'git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t'
  await mustRun(['sh', '-c', commit], { cwd: repository })
  const setup = ['npx', '--yes', `git+file://${repository}`, 'setup', '--profile', 'headless']
  assert.match((await dsh.run(setup)).stderr, /Cannot run dsh: .*--dsh/)
  succeeded(await dsh.run([...setup, '--dsh', `node ${quote(DSH_BIN)}`]))
  assert(!existsSync(profile(dsh, 'web')))
  await assertRuns(dsh, 'plugin')
})

test('one Ctrl-C to the process group ends a run, and leaves nothing on the machine', async () => {
  const dsh = await hub()
  await dsh.install('headless')
  for (const flags of [[], ['--json']]) {
    const task = `wait ${flags.length}`
    void dsh.model.on(task, (agent) => agent.bash('sleep 600'))
    const argv = [
      process.execPath,
      join(source, 'dist/farhand.js'),
      'run',
      ...flags,
      'devbox:/srv/app',
      task,
    ]
    const running = dsh.run(argv, { detached: true })
    await waitFor('the command', () =>
      machine.processes().some(({ command }) => command === 'sleep 600'),
    )
    process.kill(-running.pid, 'SIGINT')
    assert.equal((await running).code, 130)
    await machine.assertClean()
  }
})

test('a dry run changes nothing, an upgrade takes, and one that does not load is undone', async () => {
  const dsh = await hub()
  assert.match(
    succeeded(await farhand(dsh, source, 'setup', '--dry-run')),
    /dsh plugin --profile web add/,
  )
  assert.deepEqual(readdirSync(dsh.dshHome), [])

  const installed = () =>
    readFileSync(join(profile(dsh, 'web'), 'node_modules/dsh-farhand/dist/index.js'), 'utf8')
  const setupWith = (ending) => {
    const copy = tempFolder('package')
    cpSync(source, copy, { recursive: true })
    appendFileSync(join(copy, 'dist/index.js'), ending)
    return farhand(dsh, copy, 'setup', '--profile', 'web')
  }
  succeeded(await setupWith('// first'))
  succeeded(await setupWith('// second'))
  assert.match(installed(), /\/\/ second$/)
  const broken = await setupWith('throw new Error("broken")')
  assert.equal(broken.code, 1)
  assert.match(broken.stderr, /web profile does not start with this dsh-farhand[^]*broken/)
  assert.match(installed(), /\/\/ second$/)
  assert.equal(
    readdirSync(profile(dsh, 'web')).filter((name) => name.startsWith('dsh-farhand')).length,
    1,
  )
})

test("the desktop app's profile is installed by the app's own command, and never booted", async () => {
  const dsh = await hub()
  const standIn = join(import.meta.dirname, '../dsh/later/stand-ins/launcher.mjs')
  const setup = (kind, ...args) =>
    farhand(dsh, source, 'setup', '--dsh', `node ${quote(standIn)} ${kind}`, ...args)
  succeeded(await dsh.run(['dsh', 'plugin', '--profile', 'desktop', 'install']))

  const refused = await setup('npm', '--profile', 'desktop')
  assert.match(refused.stderr, /managed exclusively[^]*name the dsh command that comes with it/)
  assert.equal(refused.code, 1)
  assert.match(succeeded(await setup('app')), /and loads[^]*Start the desktop app/)
  assert(existsSync(join(profile(dsh, 'desktop'), 'node_modules/dsh-farhand/dist/index.js')))
})

test('a missing pnpm is named, whatever dsh says of it', async () => {
  const dsh = await hub()
  dsh.env.PATH = dsh.bin
  const { stderr } = await farhand(dsh, source, 'setup')
  assert.match(stderr, /pnpm is not on PATH. Get it with/)
})
