import assert from 'node:assert/strict'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { test } from 'node:test'
import { parseAddress, splitAddress } from '../../src/machines/address.ts'
import { parseMachineSettings } from '../../src/machines/machine.ts'
import { Random } from '../support/random.ts'

test('settings as people type them mean the same as clean ones', () => {
  const typed = parseMachineSettings({
    login: ' me@host:2222\r\n',
    sshArgs: ['-p 22', '-i', '~/key', '-F', 'config', '-tt', '-oUser=a b', '-l', 7],
    multiplex: 'No',
    hostKeyPolicy: 'Accept-New',
    leaseSeconds: '60',
    env: { DEBUG: 1 },
    platform: null,
    tags: ' @Web, eu,web,',
    writable: '~/.cache/, /my data',
    passEnv: 'HF_TOKEN, GH_TOKEN',
  })
  const clean = parseMachineSettings({
    login: 'ssh://me@host:2222',
    sshArgs: `-p 22 -i '${homedir()}/key' -F '${resolve('config')}' -o 'User=a b' -l 7`,
    multiplex: false,
    hostKeyPolicy: 'accept-new',
    leaseSeconds: 60,
    env: { DEBUG: '1' },
    tags: ['web', 'eu'],
    writable: ['~/.cache', '/my data'],
    passEnv: ['HF_TOKEN', 'GH_TOKEN'],
  })
  assert.deepEqual(typed, clean)
  assert.deepEqual(parseMachineSettings(clean), clean)
  for (const login of [
    '::1',
    'me@fe80::1%eth0',
    'CORP\\me@host',
    'me@corp.example@gate',
    '开发机',
  ]) {
    assert.equal(parseMachineSettings({ login }).login, login)
  }
})

test('a bad setting is named, with what was expected', () => {
  const cases = [
    [{ login: undefined }, /no `login`/],
    [{ login: '-oProxyCommand=x' }, /Bad `login`/],
    [{ login: 'a$(b)' }, /Bad `login`/],
    [{ login: 'ssh me@host' }, /`sshArgs`/],
    [{ login: 'host:/srv' }, /no path/],
    [{ port: 22 }, /`port` is not a machine setting: use login, sshArgs/],
    [{ sshArgs: ['-N'] }, /-N does not say how to reach/],
    [{ sshArgs: ['-p'] }, /-p needs a value/],
    [{ sshArgs: ['other'] }, /belongs in `login`/],
    [{ hostKeyPolicy: 'off' }, /one of ask, accept-new, strict, not "off"/],
    [{ leaseSeconds: 0 }, /from 1 to/],
    [{ env: { 'A=B': 'c' } }, /variable's name/],
    [{ tags: 'web,!eu' }, /not "!eu"/],
    [{ writable: 'cache' }, /start with \/ or ~/],
    [{ passEnv: 'TOKEN=secret' }, /not "TOKEN=…"/],
    [{ env: { A: {} } }, /A must be text/],
  ]
  for (const [settings, message] of cases) {
    assert.throws(() => parseMachineSettings(Object.assign({ login: 'host' }, settings)), message)
  }
})

test('an address splits into its login and any path', () => {
  const random = new Random()
  for (const login of ['box', 'me@box', 'me@box:2222', '[::1]', 'me@[::1]:22', 'a@b.example@c']) {
    for (let round = 0; round < 200; round++) {
      const path = random.pick(['/', '~/', 'C:\\', 'C:/']) + random.text(random.int(0, 12))
      assert.deepEqual(splitAddress(`${login}:${path}`), { login, path })
    }
  }
  assert.deepEqual(parseAddress('box:'), { login: 'box', path: '~' })
  assert.deepEqual(parseAddress('box:a@b:c'), { login: 'box', path: 'a@b:c' })
  assert.deepEqual(parseAddress('ssh://me@box:22/srv'), { login: 'ssh://me@box:22', path: '/srv' })
  assert.deepEqual(parseAddress('ssh://box/~/app'), { login: 'ssh://box', path: '~/app' })
  for (const local of ['/srv/a:b', './a:b', 'box', 'C:\\Users', ':/srv']) {
    assert.throws(() => parseAddress(local), /write host:\/path/)
  }
})
