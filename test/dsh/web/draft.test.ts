import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { addressOf, changesOf, draftOf, spread, withEdits } from '../../../src/dsh/web/draft.ts'
import { BLANK_DRAFT } from '../../../src/dsh/web/protocol.ts'
import { DEFAULT_SETTINGS } from '../../../src/machines/machine.ts'
import { tempFolder } from '../../support/basics.ts'
import { Random } from '../../support/random.ts'

const draft = (boxes) => ({ ...BLANK_DRAFT, ...boxes })
const settingsOf = (typed) => changesOf(spread(typed))

test('every way to write one login fills the same boxes', () => {
  for (const host of [
    'me@box:2222',
    ' ssh://me@box:2222/ ',
    'ssh -p 2222 me@box',
    '$ ssh box -l me -p2222 -t\r\n',
    'me@box -p 2222',
  ]) {
    assert.deepEqual(
      spread(draft({ host })),
      draft({ host: 'box', user: 'me', port: '2222' }),
      host,
    )
  }
})

test('a second pasted command keeps nothing of the first', () => {
  const first = spread(draft({ host: 'ssh -p 2222 -i /key -J bastion me@one', name: 'mine' }))
  assert.deepEqual(spread({ ...first, host: 'ssh two' }), draft({ host: 'two', name: 'mine' }))
})

test('only the boxes that were edited become changes', () => {
  const machine = { ...DEFAULT_SETTINGS, id: 'id', name: 'box', login: 'ssh://me@box:22' }
  const opened = draftOf({ ...machine, source: 'saved' })
  const saved = { ...opened, key: '/new-key', tags: 'eu' }
  assert.deepEqual(changesOf(withEdits(saved, opened, { ...opened, name: 'other' }), saved), {})
  assert.deepEqual(changesOf(withEdits(saved, opened, { ...opened, port: '23' }), saved), {
    login: 'me@box',
    sshArgs: ['-p', '23', '-i', '/new-key'],
  })
})

test('an address shows its port, wherever that was given', () => {
  assert.equal(addressOf({ login: 'me@box', sshArgs: ['-i', '/key', '-p', '23'] }), 'me@box:23')
  assert.equal(addressOf({ login: 'ssh://al@corp@[::1]:23', sshArgs: [] }), 'al@corp@[::1]:23')
  assert.equal(addressOf({ login: 'alias', sshArgs: [] }), 'alias')
})

test('an IPv6 address keeps its last group', () => {
  assert.deepEqual(
    spread(draft({ host: 'me@fd00::1:22' })),
    draft({ host: 'fd00::1:22', user: 'me' }),
  )
  assert.deepEqual(settingsOf(draft({ host: '[::1]:2222' })), {
    login: '::1',
    sshArgs: ['-p', '2222'],
  })
})

test('a key path may be quoted and hold spaces', () => {
  const key = join(tempFolder(), 'my key')
  assert.deepEqual(settingsOf(draft({ host: 'box', key: `"${key}" ` })).sshArgs, ['-i', key])
  assert.deepEqual(settingsOf(draft({ host: `ssh -i '${key}' box` })).sshArgs, ['-i', key])
})

test('bad boxes are named', () => {
  for (const [boxes, error] of [
    [{ host: ' ' }, /Give a host name/],
    [{ host: 'my box' }, { code: 'not-ssh' }],
    [{ host: 'box:70000' }, /A port is/],
    [{ host: 'box', options: '-L 80:x:80' }, /-L does not say how to reach/],
  ] as const) {
    assert.throws(() => settingsOf(draft(boxes)), error)
  }
})

test('opening the form and saving it changes no ssh option', () => {
  const random = new Random()
  for (let round = 0; round < 500; round++) {
    const value = random.text(random.int(1, 12)).replaceAll(/[\r\n]/g, '')
    const sshArgs = ['-p', '2200', '-o', `ProxyCommand=${value}`, '-J', 'bastion']
    const machine = { ...DEFAULT_SETTINGS, id: 'id', name: 'box', login: 'me@box', sshArgs }
    assert.deepEqual(settingsOf(draftOf({ ...machine, source: 'saved' })).sshArgs, sshArgs)
  }
})
