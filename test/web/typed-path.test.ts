import assert from 'node:assert/strict'
import { test } from 'node:test'
import { above, completed, inside, matching, splitTyped } from '../../src/web/picker/typed-path.ts'
import { Random } from '../support/random.ts'

test('typed text splits into a folder and the start of a name', () => {
  for (const [typed, folder, prefix] of [
    ['', '~/', ''],
    ['~', '~/', ''],
    ['app', '~/', 'app'],
    ['/', '/', ''],
    ['/srv/ap', '/srv/', 'ap'],
    ['/srv/a\\b', '/srv/', 'a\\b'],
    ['C:\\Users\\m', 'C:\\Users\\', 'm'],
    ['C:/Users/m', 'C:/Users/', 'm'],
  ]) {
    assert.deepEqual(splitTyped(typed!), { folder, prefix })
  }
})

test('going up stops at the root', () => {
  assert.deepEqual(['/srv/app/', '/srv', '/', 'C:\\Users', 'C:\\'].map(above), [
    '/srv/',
    '/',
    undefined,
    'C:\\',
    undefined,
  ])
})

test('entering any folder and going up comes back', () => {
  const random = new Random()
  for (let round = 0; round < 500; round++) {
    const parent = `/${random.text(random.int(1, 6))}/`
    assert.equal(above(inside(parent + random.text(random.int(1, 6)))), parent)
  }
})

test('hidden folders show when asked for or typed, and letter case does not matter', () => {
  const names = ['.git', 'Apps', 'api', 'web']
  assert.deepEqual(matching(names, '', false), ['Apps', 'api', 'web'])
  assert.deepEqual(matching(names, '', true), names)
  assert.deepEqual(matching(names, '.', false), ['.git'])
  assert.deepEqual(matching(names, 'aP', false), ['Apps', 'api'])
})

test('Tab completes what is certain, and otherwise changes nothing', () => {
  assert.equal(completed('~/p', ['Projects']), '~/Projects/')
  assert.equal(completed('~/p', ['pro-a', 'pro-b']), '~/pro-')
  assert.equal(completed('~/pro-', ['pro-a', 'pro-b']), '~/pro-')
  assert.equal(completed('~/', ['only']), '~/')
  assert.equal(completed('~/x', []), '~/x')
})
