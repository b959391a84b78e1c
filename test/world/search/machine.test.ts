import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { spawnSearch } from '../../../src/world/search/ripgrep.ts'
import { waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { FLAVOURS } from '../../support/machine-options.ts'
import { startMachine } from '../../support/machine.ts'
import { requestsOf } from '../../support/steps.ts'
import { worldOn } from '../../support/world.ts'
import { glob, grep } from './dsh-ripgrep.ts'

const files = {
  '.git/HEAD': '',
  '.gitignore': 'node_modules\n',
  'node_modules/x/index.js': 'const needle = 0\n',
  'src/é.ts': 'one\r\nconst Needle = "中"\r\n',
}

function spawn(world, args, signal) {
  const stdio = { stdin: 'ignore', stdout: { maxBytes: 20e6 }, stderr: { maxBytes: 65_536 } }
  return spawnSearch(world, args, { cwd: '/srv/app', stdio, signal })
}

for (const flavour of ['gnu', 'no ripgrep', 'busybox']) {
  describe(`search over ssh, ${flavour}`, () => {
    let machine
    before(
      async () => (machine = await startMachine({ ...FLAVOURS[flavour], files, roundTripMs: 0 })),
    )
    after(() => machine.stop())

    test("dsh's grep and glob answer from the machine", async () => {
      const dsh = await createDsh({ machines: [machine] })
      await dsh.headless(
        async (agent) => {
          const found = await agent.call('grep', { pattern: '(?i)\\bneedle\\b' })
          assert.equal(found, 'Found 1 match\n\nsrc/é.ts\nLine 2: const Needle = "中"')
          assert.equal(
            await agent.call('glob', { pattern: '*.ts', path: '/srv/app/src' }),
            'src/é.ts',
          )
          assert.equal(await agent.call('grep', { pattern: '\\<Needle\\>\\/?' }), found)
          assert.equal(await agent.call('grep', { pattern: 'absent' }), 'No matches found')
          assert.match(
            await agent.call('grep', { pattern: 'f(' }),
            /pattern rejected[^]*unclosed group/,
          )
          assert.match(
            await agent.call('grep', { pattern: 'a', path: 'gone' }),
            /gone.*No such file/,
          )
        },
        { workspace: `${machine.name}:/srv/app` },
      )
    })

    test('a search takes one request', async (t) => {
      const world = worldOn(machine)
      t.after(() => world.close())
      await spawn(world, grep('one')).done
      for (const args of [grep('const'), grep('const', { path: 'src' }), glob('*.js')]) {
        const search = async () => assert.equal((await spawn(world, args).done).exitCode, 0)
        assert.equal(await requestsOf(world, search), 1)
      }
    })
  })
}

test('an abort ends the search on the machine, and a dead link is not "no matches"', async (t) => {
  const programs = {
    xargs: '#!/bin/sh\ncase $* in *grep_many*) exec sleep 600; esac\nexec busybox xargs "$@"\n',
  }
  const machine = await startMachine({ hide: ['rg'], programs, files })
  const world = worldOn(machine)
  t.after(() => world.close().finally(() => machine.stop()))
  const searching = () => machine.processes().some(({ command }) => command === 'sleep 600')
  const stop = new AbortController()
  const search = spawn(world, grep('one'), stop.signal)
  await waitFor('the search to start', searching)
  stop.abort()
  assert.deepEqual(await search.done, { exitCode: null, signal: 'SIGTERM' })
  await waitFor('the search to end', () => !searching())

  await machine.stopSshd()
  const unreachable = worldOn(machine)
  t.after(() => unreachable.close())
  const failed = spawn(unreachable, grep('one'))
  assert.equal((await failed.done).exitCode, 2)
  assert.match(failed.collected.stderr.readFrom(0).text, new RegExp(machine.name))
})
