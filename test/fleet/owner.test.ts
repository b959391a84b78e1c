import assert from 'node:assert/strict'
import { readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test, type TestContext } from 'node:test'
import { Owner } from '../../src/fleet/owner.ts'
import { tempFolder, waitFor } from '../support/basics.ts'

function candidates(t: TestContext, count: number) {
  const home = join(tempFolder(), 'a home too long to hold a socket'.repeat(5))
  const state = { running: 0, busy: false }
  const owners = Array.from({ length: count }, (_, number) => {
    const methods = { who: () => number, fail: () => Promise.reject(new Error('No, 谢谢.')) }
    return new Owner(home, async () => {
      assert.equal(++state.running, 1)
      return [
        {
          methods,
          busy: () => state.busy,
          close: async () => {
            state.running--
          },
        },
      ]
    })
  })
  t.after(() => Promise.all(owners.map((owner) => owner.close())))
  return { home, state, owners }
}

test('of many that start at once, one becomes the owner and answers all', async (t) => {
  const { owners, home } = candidates(t, 8)
  const answers = await Promise.all(owners.map((owner) => owner.call('who')))
  assert.deepEqual([...new Set(answers)], [owners.findIndex((owner) => owner.owning)])
  const { socket } = JSON.parse(readFileSync(join(home, 'owner.json'), 'utf8'))
  assert.equal(statSync(dirname(socket)).mode & 0o077, 0)
})

test('asking starts nothing, and errors cross with their message', async (t) => {
  const { owners, state } = candidates(t, 2)
  assert.deepEqual([await owners[1]!.ask('who'), state.running], [undefined, 0])
  await owners[0]!.call('who')
  assert.equal(await owners[1]!.ask('who'), 0)
  await assert.rejects(owners[1]!.call('fail'), /No, 谢谢/)
  await assert.rejects(owners[1]!.call('constructor'), /does not know "constructor"/)
})

test('one that keeps watch takes over when the owner leaves', async (t) => {
  const { owners, state } = candidates(t, 3)
  state.busy = true
  await owners[0]!.call('who')
  const keeping = owners[1]!.keep()
  assert.deepEqual([await owners[0]!.busy(), await owners[1]!.busy()], [true, false])
  state.busy = false
  await owners[0]!.idle()
  await owners[0]!.close()
  await waitFor('a successor', () => owners[1]!.owning)
  await keeping
  assert.equal(await owners[2]!.call('who'), 1)
})
