import assert from 'node:assert/strict'
import { globSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { withPlugin } from '../dsh/fixtures.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'

const machine = await startMachine()
after(() => machine.stop())
const dsh = await createDsh({ machines: [machine] })
await dsh.install('headless')
delete dsh.env.DEEPSEEK_API_KEY

/** Runs it with these rows in the user's own patch, and gives what did not simply pass. */
async function selftestWith(
  rows: string,
): Promise<{ code: number; checks: Record<string, string> }> {
  writeFileSync(join(dsh.dshHome, 'cordis.patch.yml'), rows)
  const { code, stdout } = await dsh.farhand(['selftest', 'devbox', '--json'])
  const notable = JSON.parse(stdout).checks.filter(({ detail }) => detail)
  const checks = notable.map(({ name, outcome, detail }) => [name, `${outcome}: ${detail}`])
  return { code, checks: Object.fromEntries(checks) }
}

async function assertNothingLeft(): Promise<void> {
  assert.deepEqual(globSync(['sessions/**', 'farhand/workspaces/*/*'], { cwd: dsh.dshHome }), [])
  assert.deepEqual([dsh.processes(), dsh.leftoverFiles()], [[], []])
  assert.doesNotMatch(await machine.sh('ls ~'), /selftest/)
  await machine.assertClean()
}

test('it passes with no key, asks no model, names no user, and leaves nothing', async () => {
  const { code, stdout, stderr } = await dsh.farhand(['selftest', 'devbox'])
  assert.equal(code, 0, stdout + stderr)
  assert.match(stdout, /^dsh +0\.1\.0-rc\.8$/m)
  assert.deepEqual(
    stdout.match(/(?<=^ok +)\w+$/gm),
    'start prompt read write edit search run stop sandbox hub'.split(' '),
  )
  assert.doesNotMatch(stdout, /\/home\/|\bdev\b/)
  assert.equal(dsh.model.requestCount, 0)
  await assertNothingLeft()
})

test('it fails a dsh that writes on the hub, confines nothing and does not stop a job', async () => {
  const { code, checks } = await selftestWith(withPlugin('faulty.mjs'))
  assert.equal(code, 1)
  assert.deepEqual(Object.keys(checks), ['write', 'edit', 'stop', 'sandbox', 'hub'])
  assert.match(checks.write, /^failed: On the machine, new.txt is absent/)
  assert.match(checks.stop, /^failed: The job ran on/)
  assert.match(checks.sandbox, /^failed: On the machine, \.\.\/outside.txt is "out"/)
  assert.match(checks.hub, /^failed: These were written on this computer: new.txt/)
  await assertNothingLeft()
})

test('a dsh that does not start is quoted, without its secrets', async () => {
  dsh.env.SOME_TOKEN = 'hunter2-hunter2'
  const { code, checks } = await selftestWith(
    '- insert: [{ name: no-such-plugin-hunter2-hunter2 }]',
  )
  assert.equal(code, 1)
  assert.match(checks.start, /^failed: dsh [^]*no-such-plugin-\[hidden\]/)
  assert.doesNotMatch(checks.start, /hunter2/)
  await assertNothingLeft()
})
