import assert from 'node:assert/strict'
import { once } from 'node:events'
import { chownSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { test, type TestContext } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { Owner } from '../../src/owner/owner.ts'
import { settlesWithin } from '../../src/link/waiting.ts'
import { tempFolder, waitFor } from '../support/basics.ts'
import { needs } from '../support/needs.ts'

function candidates(t: TestContext, count: number) {
  const home = join(tempFolder(), 'a home too long to hold a socket'.repeat(5))
  const state = { running: 0, busy: false, hung: 0 }
  const hang = () => new Promise(() => state.hung++)
  const owners = Array.from({ length: count }, (_, number) => {
    const methods = {
      who: () => number,
      hang: () => hang(),
      fail: () => Promise.reject(new Error('No, 谢谢.')),
    }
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

test('a command that is about to end takes on nothing that it would drop', async (t) => {
  const { owners } = candidates(t, 2)
  owners[0]!.onlyVisit()
  await owners[0]!.call('who')
  const answer = owners[1]!.call('who')
  assert.equal(await settlesWithin(answer, 200), false)
  await owners[0]!.close()
  assert.equal(await answer, 1)
})

test('a call that meets a leaving owner is made again, but never one that had begun', async (t) => {
  const { owners, state } = candidates(t, 12)
  for (const [number, owner] of owners.slice(0, 10).entries()) {
    await owner.call('who')
    const answer = owners[number + 1]!.call('who')
    for (let turn = 0; turn < number; turn++) await setImmediate()
    await owner.close()
    assert([number, number + 1].includes((await answer) as number))
  }
  await owners[10]!.call('who')
  const cutShort = assert.rejects(owners[11]!.call('hang'), /ended during "hang"/)
  await waitFor('the call to begin', () => state.hung)
  await owners[10]!.close()
  await cutShort
  assert.equal(state.hung, 1)
})

test(
  'another user’s socket at the last owner’s address is not called',
  needs('root'),
  async (t) => {
    const { owners, home } = candidates(t, 1)
    const folder = mkdtempSync('/tmp/farhand-owner-')
    const impostor = createServer((socket) => socket.resume().end('{"value":"impostor"}\n'))
    t.after(() => {
      impostor.close()
      rmSync(folder, { recursive: true })
    })
    await once(impostor.listen(`${folder}/socket`), 'listening')
    chownSync(folder, 65534, 65534)
    mkdirSync(home)
    writeFileSync(join(home, 'owner.json'), `{ "version": 1, "socket": "${folder}/socket" }`)
    assert.equal(await owners[0]!.call('who'), 0)
  },
)
