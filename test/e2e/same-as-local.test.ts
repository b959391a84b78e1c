// The same tool calls on stock dsh and through the plugin must give the same answers and files.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { after, before, describe, test } from 'node:test'
import { FLAVOURS } from '../support/machine-options.ts'
import { fileNeeds } from '../support/needs.ts'
import { SEARCHING } from './same-as-local/searching.ts'
import { playLocally, playRemotely, TABLE } from './same-as-local/table.ts'

fileNeeds('root', 'bwrap', 'rg')
const local = await playLocally()

test('each case shows on stock dsh what it is meant to', () => {
  for (const [row, { answers, notices }] of local) {
    const told = [...answers.map(({ answer }) => answer), ...notices].join('\n')
    assert.match(told, row.shows, `"${row.name}" gave:\n${told.slice(0, 2000)}`)
  }
})

for (const [name, flavour] of Object.entries(FLAVOURS)) {
  // This flavour differs from the first in search alone.
  const cases = name === 'no ripgrep' ? TABLE.filter((row) => SEARCHING.includes(row)) : TABLE

  describe(name, () => {
    let remote: Awaited<ReturnType<typeof playRemotely>>
    before(async () => (remote = await playRemotely(flavour, cases)))
    after(() => remote?.machine.stop())

    for (const row of cases) {
      test(row.name, () => assert.deepEqual(remote.transcripts.get(row), local.get(row)))
    }

    test('leaves nothing on either side', async () => {
      await remote.machine.assertClean(/^\/home\/dev\/outside/)
      assert.deepEqual(remote.dsh.processes(), [])
      assert.deepEqual(readdirSync(remote.dsh.cwd), [])
    })
  })
}
