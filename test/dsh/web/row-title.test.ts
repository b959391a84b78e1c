import assert from 'node:assert/strict'
import { test } from 'node:test'
import { rowTitle } from '../../../src/dsh/web/row-title.ts'

const GPU = { name: 'gpu', lastName: 'gpu' }

test('folders of one name show as much of their paths as tells them apart', () => {
  const paths = ['/srv/app', '/home/me/code/app', '/app', '/', '/srv/api', 'C:\\work\\app']
  assert.deepEqual(
    paths.map((path) => rowTitle(undefined, path, paths, GPU)),
    ['srv/app', 'code/app', '/app', '/', 'api', 'work\\app'].map((label) => `gpu: ${label}`),
  )
})

test('a title follows its machine, and keeps what the user wrote', () => {
  const renamed = { name: 'new', lastName: 'gpu' }
  const removed = { name: undefined, lastName: 'gpu' }
  for (const [before, names, after] of [
    ['gpu: srv/app', GPU, 'gpu: app'],
    ['older: app', renamed, 'new: app'],
    ['gpu: my thesis', renamed, 'new: my thesis'],
    ['TODO: my thesis', renamed, 'TODO: my thesis'],
    ['app [SSH: gpu]', GPU, 'gpu: app'],
    ['my thesis [SSH: older]', renamed, 'new: my thesis'],
    ['gpu: app', removed, '✕ gpu: app'],
    ['✕ my thesis', removed, '✕ my thesis'],
    ['✕ gpu: app', GPU, 'gpu: app'],
  ] as const) {
    assert.equal(rowTitle(before, '/srv/app', ['/srv/app'], names), after)
  }
})
