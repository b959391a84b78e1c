import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../src/dsh/anchors.ts'
import { Machines } from '../../src/machines/registry.ts'
import { freePort, quote, waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'
import { spawn } from 'node:child_process'
import { once } from 'node:events'

const [devbox, bare, locked] = await Promise.all([
  startMachine(),
  startMachine({
    name: 'bare',
    busybox: true,
    hide: ['unshare', 'setpriv'],
    sshConfig: 'RemoteCommand sudo -i',
  }),
  startMachine({ name: 'locked', password: 'sé sam' }),
])
after(() => Promise.all([devbox, bare, locked].map((machine) => machine.stop())))
const dsh = await createDsh({ machines: [devbox, bare, locked] })
const home = join(dsh.dshHome, 'farhand')

async function json(...args) {
  return JSON.parse((await dsh.farhand([args[0], '--json', ...args.slice(1)])).stdout)
}

test('every command is in the overview and has help of its own', async () => {
  const { stdout } = await dsh.farhand(['--help'])
  const names = [...stdout.matchAll(/^ {2}([a-z-]+) {2}/gm)].map(([, name]) => name)
  for (const name of ['setup', 'doctor', 'exec', 'invite']) assert(names.includes(name), name)
  for (const name of names) {
    assert.match(
      (await dsh.farhand([name, '--help'])).stdout,
      new RegExp(`^Usage: farhand ${name}`),
    )
  }
})

test('misuse exits 2 and failure 1, on stderr, and as JSON when asked', async () => {
  for (const args of [['nonsense'], ['list', '--nonsense'], ['remove'], ['set', 'a', 'b', '--x']]) {
    const { code, stdout, stderr } = await dsh.farhand(args)
    assert.deepEqual([code, stdout], [2, ''])
    assert.match(stderr, /^farhand: .*\nSee `farhand .*--help`\.\n$/)
  }
  const { code, stdout } = await dsh.farhand(['remove', 'ghost', '--json'])
  assert.equal(code, 1)
  assert.match(JSON.parse(stdout).error.message, /no machine named "ghost"/)
})

test('add takes a login in each of the ways that people write one', async () => {
  const key = join(dsh.cwd, 'my key')
  writeFileSync(key, '')
  const forms = [
    ['a', 'me@box', '-p', '2222', '-i', 'my key'],
    ['b', 'me@box', '--', '-p2222', '-i', './my key'],
    ['c', 'ssh -p 2222 me@box -i "my key" -L 1:x:1'],
    ['d', '--', 'ssh', '-p', '2222', '-i', key, 'me@box'],
    ['me@box', '--set', 'sshArgs=-p 2222 -i "my key"'],
  ]
  for (const form of forms) {
    const { login, sshArgs } = await json('add', ...form)
    assert.deepEqual({ login, sshArgs }, { login: 'me@box', sshArgs: ['-p', '2222', '-i', key] })
  }
  const refused = [
    [['A', 'x'], /already a machine named a/],
    [['e', 'x', '-p', '99999'], /Bad port '99999'/],
    [['e', 'x', '-i', 'absent'], /no key file/],
    [['e f', 'x'], /cannot name a machine/],
  ]
  for (const [form, message] of refused)
    assert.match((await json('add', ...form)).error.message, message)
  const { machines } = await json('list')
  assert.deepEqual(
    machines.map(({ name }) => name),
    ['a', 'b', 'c', 'd', 'box'],
  )
})

test('add follows a remote command, and shows no secret', async () => {
  const enter = ['docker', 'exec', '-i', 'app']
  const pasted = await dsh.farhand([
    'add',
    'app',
    'sshpass -p secret ssh -t web docker exec -it app bash',
  ])
  assert.match(pasted.stdout, /Added app, entered by `docker exec -i app`/)
  assert.doesNotMatch(pasted.stderr + readFileSync(join(home, 'machines.json'), 'utf8'), /secret/)
  const alias = ['web', '--', '-o', 'RemoteCommand=docker exec -it app bash']
  assert.deepEqual((await json('add', 'aliased', ...alias)).enter, enter)
  assert.deepEqual((await json('add', 'host', '--set', 'enter=none', ...alias)).enter, [])
  assert.match((await json('add', 'odd', 'ssh web ./enter-box')).error.message, /Cannot tell where/)

  const [app] = await json('set', 'app,aliased,host', 'tags=Web,eu', `writable=${dsh.home}/.cache`)
  assert.deepEqual(app.writable, ['~/.cache'])
  assert.match(
    (await dsh.farhand(['list', '@web,!aliased,!host'])).stdout,
    /^NAME.*TAGS\napp +web, then docker exec -i app +web,eu\n$/,
  )
})

test('set, rename and remove act on the machines that dsh sees', async () => {
  const machines = new Machines(home)
  const { id } = await json('add', 'work', 'devbox', '--set', 'env.A=1', '--set', 'leaseSeconds=9')
  await json('set', 'work', 'env.B=x=y', 'Confinement=Account', 'LEASESECONDS=', '--default')
  await json('rename', 'WORK', 'play')
  const { name, env, confinement, leaseSeconds } = machines.default
  assert.deepEqual(
    [name, env, confinement, leaseSeconds],
    ['play', { A: '1', B: 'x=y' }, 'account', 86_400],
  )
  assert.match((await dsh.farhand(['list'])).stdout, /^play \* +devbox$/m)

  for (const [change, message] of [
    ['sshArgs=-p abc', /Bad port/],
    ['sshArgs=-i absent', /no key file/],
    ['env.PATH=~/bin:$PATH', /write each folder out/],
  ] as const) {
    assert.match((await json('set', 'play', change)).error.message, message)
  }

  const anchor = new Anchors(home).create(machines.default, '/srv/app')
  assert.deepEqual(await json('remove', 'play'), { id, name: 'play', retired: ['/srv/app'] })
  assert(statSync(anchor).isFile())

  mkdirSync(join(home, 'fleet'), { recursive: true })
  await machines.add('pi', { login: 'pi' }, { source: 'fleet' })
  assert.match((await json('remove', 'fleet-pi')).error.message, /farhand revoke fleet-pi/)
  assert.match((await json('set', 'fleet-pi', 'sshArgs=-a')).error.message, /Fleet knows the way/)
  assert.equal((await json('rename', 'fleet-pi', 'shed')).name, 'fleet-shed')
})

test('doctor passes a healthy machine through every layer, and leaves nothing', async () => {
  const { ok, findings } = await json('doctor', 'devbox:/srv/app')
  assert.deepEqual(
    findings.map(({ id }) => id),
    ['ssh.ok', 'login.ok', 'shell.ok', 'tools.ok', 'sandbox.ok', 'round-trip.ok'],
  )
  assert(ok)
  await devbox.assertClean()
  assert.deepEqual(dsh.processes(), [])
})

test('doctor adds ssh options to a saved machine’s own', async () => {
  await json(
    'add',
    'ported',
    'me@127.0.0.1',
    '--',
    '-F',
    '/dev/null',
    '-p',
    String(await freePort()),
  )
  const [{ text }] = (await json('doctor', 'ported', '--', '-4')).findings
  assert.match(text, /me@127\.0\.0\.1:\d{4,}/)
})

test('doctor gives each weakness a fix, and the sandbox fix works', async () => {
  const weaknesses = async (...args) =>
    (await json('doctor', 'bare', '--set', 'enter=none', ...args)).findings.filter(
      ({ level }) => level !== 'ok',
    )
  const found = await weaknesses()
  const ids = ['ssh.remote-command', 'tools.no-bash', 'tools.no-ripgrep', 'sandbox.none']
  assert.deepEqual(
    found.map(({ id }) => id),
    ids,
  )
  assert(found.every(({ fix }) => fix))
  assert.equal((await weaknesses('--set', 'confinement=account')).length, 3)
})

test('doctor stops at the layer that fails', async (t) => {
  await devbox.write('/home/dev/.bashrc', 'exit 7')
  t.after(() => devbox.sh('rm ~/.bashrc'))
  const cases = [
    [['devbox', '--', '-o', 'Nonsense=1'], 'ssh.bad-config'],
    [['devbox', '--', '-p', String(await freePort())], 'login.unreachable'],
    [['locked'], 'login.needs-person'],
    [['devbox'], 'shell.start-up'],
  ] as const
  for (const [args, id] of cases) {
    const { code, stdout } = await dsh.farhand(['doctor', '--json', ...args], { detached: true })
    assert.deepEqual([code, JSON.parse(stdout).findings.at(-1).id], [1, id])
  }
})

test(
  'on a terminal, the host key and the password are asked, and only one shows',
  needs('script'),
  async () => {
    const hosts = join(dsh.home, 'hosts')
    const argv = [
      process.execPath,
      await dsh.farhandBin(),
      'doctor',
      'locked',
      '--',
      '-o',
      `UserKnownHostsFile=${hosts}`,
    ]
    const terminal = spawn('script', ['-qec', argv.map(quote).join(' '), '/dev/null'], {
      env: dsh.env,
    })
    let screen = ''
    terminal.stdout.on('data', (chunk) => (screen += chunk))
    const exit = once(terminal, 'close')
    for (const [prompt, answer] of [
      ['(yes/no', 'yes'],
      ['password:', 'typo'],
      ['Not accepted', 'sé sam'],
    ]) {
      await waitFor(prompt, () => screen.includes(prompt))
      terminal.stdin.write(`${answer}\r`)
    }
    assert.deepEqual(await exit, [0, null], screen)
    assert.match(screen, /locked is ready/)
    assert.doesNotMatch(screen, /typo|sam/)
    assert.match(readFileSync(hosts, 'utf8'), /ssh-ed25519/)
  },
)
