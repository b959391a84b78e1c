// The `farhand` command on a Windows hub with a Chinese home folder. See docs/development.md.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { appendFileSync, cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { waitFor } from '../../test/support/basics.ts'
import { startMachine } from '../../test/support/machine.ts'
import { fileNeeds } from '../../test/support/needs.ts'
import { startWineHub } from './hub.ts'

fileNeeds('wine', 'micromamba', 'script')
const PASSWORD = 'pass 密码 %PATH%'
const machine = await startMachine({ password: PASSWORD })
const hub = await startWineHub(machine.sshConfig)
after(() => Promise.all([hub.stop(), machine.stop()]))
const state = join(hub.home, '.dsh/farhand')

async function succeed(...args: string[]) {
  const { code, output } = await hub.farhand(...args)
  assert.equal(code, 0, output)
  return output
}

test('setup names a missing dsh, installs, and upgrades leaving one copy', async () => {
  assert.match((await hub.farhand('setup')).output, /Cannot run dsh: install dsh/)

  const dsh = join(hub.home, 'npm/node_modules/@deepseek-ai/dsh')
  cpSync(join(import.meta.dirname, 'dsh.mjs'), join(dsh, 'bin.mjs'))
  writeFileSync(join(dsh, 'package.json'), JSON.stringify({ bin: { dsh: 'bin.mjs' } }))
  writeFileSync(join(hub.home, 'npm/dsh.cmd'), '@exit 1')
  const copies = async () => {
    assert.match(await succeed('setup', '--profile', 'web'), /is installed .* and loads/)
    return readdirSync(join(hub.home, '.dsh/profiles/web')).filter((name) =>
      name.startsWith('dsh-f'),
    )
  }
  const first = await copies()
  appendFileSync(join(hub.home, 'package/dist/index.js'), '\n')
  const second = await copies()
  assert.deepEqual([first.length, second.length], [1, 1])
  assert.notEqual(first[0], second[0])
})

test('add reads a Windows path and a domain account', async () => {
  writeFileSync(join(hub.home, '密钥'), '')
  const added = await succeed('add', '--json', '开发机', String.raw`ssh -i ~\密钥 CORP\al@host`)
  const { login, sshArgs, multiplex } = JSON.parse(added)
  assert.deepEqual(
    [login, sshArgs, multiplex],
    [String.raw`CORP\al@host`, ['-i', String.raw`C:\users\张三\密钥`], false],
  )
})

test('the lock is taken from a dead owner, shared in turns, and freed', async () => {
  mkdirSync(join(state, 'machines.json.lock'))
  writeFileSync(join(state, 'machines.json.lock', `999996_${Date.now()}_dead`), '')
  await succeed('add', 'a', 'devbox')
  const changes = ['tags=x', 'passEnv=X', 'writable=/x', 'leaseSeconds=99']
  await Promise.all(changes.map((change) => succeed('set', 'a', change)))
  const { tags, passEnv, writable, leaseSeconds } = JSON.parse(await succeed('set', 'a', '--json'))
  assert.deepEqual([tags, passEnv, writable, leaseSeconds], [['x'], ['X'], ['/x'], 99])
  assert.deepEqual(readdirSync(state), ['machines.json'])
})

test('a password is asked on the console, and a command then runs', async () => {
  await succeed('set', 'a', 'connectTimeoutSeconds=120')
  const terminal = hub.onConsole('exec', 'a', 'echo ran on $(uname -n)')
  let screen = ''
  terminal.stdout.setEncoding('utf8').on('data', (text) => (screen += text))
  const closed = once(terminal, 'close')
  await Promise.race([closed, waitFor('the prompt', () => screen.includes('password:'), 120_000)])
  terminal.stdin.write(`${PASSWORD}\r`)
  assert.deepEqual(await closed, [0, null], screen)
  assert.match(screen, /ran.+on.+devbox/)
  assert.doesNotMatch(screen, /密码/)
})
