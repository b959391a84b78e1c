import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Machines } from '../../src/machines/registry.ts'
import { freePort, quote, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'

const [remote, second] = await Promise.all([
  startMachine({ name: 'web1', roundTripMs: 0 }),
  startMachine({ name: 'web2' }),
])
after(() => Promise.all([remote.stop(), second.stop()]))
const hub = await createDsh({ machines: [remote, second] })
const machines = new Machines(join(hub.dshHome, 'farhand'))
for (const name of ['web1', 'web2']) await machines.add(name, { login: name })
await machines.add('web3', { login: 'web1', sshArgs: ['-p', String(await freePort())] })
const bin = await hub.farhandBin()
const farhand = (...args: string[]) => hub.run([process.execPath, bin, ...args])

test('cp and sync report what they did, and exit 3 for a conflict', async () => {
  mkdirSync(join(hub.cwd, 'my app'))
  const local = join(hub.cwd, 'my app/file')
  writeFileSync(local, 'one\n')
  writeFileSync(join(hub.cwd, 'my app/skip.log'), '')
  const copied = await farhand('cp', '-r', 'my app/', 'web1:app', '-x', '*.log', '--json')
  assert.deepEqual(JSON.parse(copied.stdout).sent, ['./', 'file'])

  const sync = (...args: string[]) => farhand('sync', 'web1:app', 'my app', '-x', '*.log', ...args)
  assert.match((await sync()).stdout, /are in sync/)
  await remote.sh('echo theirs >~/app/file')
  assert.match(
    (await sync('--pull', '-n')).stdout,
    /web1:\/home\/dev\/app -> hub:.*\(dry run\)\n {2}send {3}file/,
  )
  writeFileSync(local, 'mine\n')
  const clash = await sync()
  assert.equal(clash.code, 3)
  assert.match(clash.stdout, /file: changed on both sides/)
  assert.equal(readFileSync(local, 'utf8'), 'mine\n')
  assert.equal((await farhand('cp', 'web1:none', '.')).code, 1)
})

test('sync says what it leaves out, and has options for that and for deleting everything', async () => {
  await hub.run(['sh', '-c', 'mkdir -p repo/.git; cd repo; echo .env >.gitignore; touch .env'])
  const sync = (...args: string[]) => farhand('sync', 'repo', 'web1:repo', ...args)
  assert.match((await sync()).stdout, /Left out, as git does \(see --no-ignore\): .env, .git\//)
  assert.deepEqual(JSON.parse((await sync('--no-ignore', '--json')).stdout).pushed.sent, [
    '.env',
    '.git/',
  ])

  mkdirSync(join(hub.cwd, 'unmounted'))
  const refused = await farhand('cp', 'unmounted', 'web1:repo', '--delete')
  assert.equal(refused.code, 1)
  assert.match(refused.stderr, /Nothing was changed.*add --force/)
  await farhand('cp', 'unmounted', 'web1:repo', '--delete', '--force')
  assert.equal(await remote.sh('ls -A ~/repo'), '')
})

test('cp takes several sources to several machines, and gathers from them', async () => {
  await hub.run(['sh', '-c', 'mkdir certs; echo key >certs/key; echo conf >app.conf'])
  const { code, stdout } = await farhand('cp', 'app.conf', 'certs/', 'web*:etc')
  assert.equal(code, 1)
  assert.match(stdout, /hub:app.conf -> web3:etc failed: /)
  for (const machine of [remote, second]) {
    assert.equal(await machine.sh('cd ~/etc; cat app.conf certs/key'), 'conf\nkey\n')
  }

  await second.sh('echo other >~/etc/app.conf')
  const gathered = await farhand('cp', 'web*,!web3:etc/app.conf', 'found', '--json')
  assert.deepEqual([gathered.code, JSON.parse(gathered.stdout).length], [0, 2])
  const found = (name: string) => readFileSync(join(hub.cwd, 'found', name, 'app.conf'), 'utf8')
  assert.deepEqual([found('web1'), found('web2')], ['conf\n', 'other\n'])
  const clash = await farhand('cp', 'web1:etc/app.conf', 'web2:etc/app.conf', 'found')
  assert.match(clash.stderr, /would land on one name/)
})

test("the agent's tools do the same, and page through a long file", async () => {
  await second.sh(`mkdir empty; echo 1 >one
    { seq 300000; head -c 9000 /dev/zero | tr '\\0' x; echo; echo end; } >long`)
  await hub.headless(
    async (agent) => {
      const copy = (args: object) => agent.call('machine_copy', args)
      const spread = await copy({ from: 'web2:/srv/app/one', to: 'web*,!web3:spread/' })
      assert.match(spread, /web1:.*: 1 file.*\n.*web2:.*: 1 file/)
      const emptying = { from: 'web2:/srv/app/empty', to: 'web1:spread', delete: true }
      assert.match(await copy(emptying), /holds no files/)
      assert.match(await copy({ ...emptying, force: true }), /1 deletion/)

      const read = (args: object) =>
        agent.call('machine_file', { action: 'read', path: 'web2:/srv/app/long', ...args })
      assert.match(
        await read({ offset: 300_000, limit: 2 }),
        /^300000: 300000\n300001: x{2000}… \(line cut\)\n\(More follows: use offset=300002.\)$/,
      )
      assert.match(await read({ offset: 5 }), /\n2004: 2004\n\(More follows: use offset=2005.\)$/)
      assert.match(await read({ offset: 400_000 }), /past the end, which is at 300002/)
      assert.match(await read({ path: 'web2:none' }), /not found/)
    },
    { env: { DSH_PERMISSION_MODE: 'danger-full-access' } },
  )
})

test(
  'on a terminal cp shows progress, and Ctrl-C says what it keeps',
  needs('script'),
  async () => {
    writeFileSync(join(hub.cwd, 'large'), randomBytes(30_000_000))
    const line = [process.execPath, bin, 'cp', 'large', 'web1:/srv/app/'].map(quote).join(' ')
    remote.proxy.roundTripMs = 200
    const running = hub.run(['script', '-qec', `exec ${line}`, '/dev/null'], {
      env: { TERM: 'xterm' },
    })
    await waitFor(
      'progress',
      () => /\[#+\.+\] 0\/1 files, .* of 30\.0 MB/.test(running.stdout()),
      60_000,
    )
    remote.proxy.stall()
    process.kill(
      hub.processes().find(({ command }) => command.startsWith(process.execPath))!.pid,
      'SIGINT',
    )
    remote.proxy.roundTripMs = 0
    remote.proxy.resume()
    assert.equal((await running).code, 130)
    assert.match(running.stdout(), /is kept in \S+\/\.farhand-stage-\w+\.part\./)
    assert.match(await remote.sh('ls -A'), /^(\.farhand-stage-\w+\.part\n)?$/)
  },
)
