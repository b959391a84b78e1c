// A session on a machine that is said to be Windows, and has PowerShell and no sandbox.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import { fileNeeds } from '../../support/needs.ts'
import { personAt } from '../../support/person.ts'
import { POWERSHELL } from '../../support/powershell.ts'
import { assertOneRoundTripEach, roundTripsOf, roundTripsToStart } from '../../support/steps.ts'

fileNeeds('pwsh')
const files = {
  ...POWERSHELL.files,
  '.git/HEAD': '',
  'AGENTS.md': 'ROOT-RULE',
  'a/b/file.txt': 'one',
}
const machine = await startMachine({ ...POWERSHELL, files, roundTripMs: 60 })
after(() => machine.stop())
const dsh = await createDsh({ machines: [machine] })
assert.equal((await dsh.farhand(['add', 'devbox', '--set', 'platform=windows'])).code, 0)
const workspace = 'devbox:/srv/app'

test('the model gets pwsh, whose commands wait for approval', async (t) => {
  const web = await dsh.web({ workspace })
  t.after(() => web.stop())
  const person = await personAt(web)
  t.after(person.leave)
  const anchor = await waitFor(
    'the workspace',
    async () => (await web.rpc('workspace.list')).items[0]?.path,
    60_000,
  )
  await web.turn(await web.session(anchor), async (agent) => {
    assert.deepEqual(
      agent.toolNames.filter((name) => /^(bash|pwsh)$/.test(name)),
      ['pwsh'],
    )
    assert.match(agent.context, /Windows PowerShell 5\.1.*sandbox_permissions/)
    const call = { command: 'Add-Content ran é; "$PWD"; exit 7', description: 'Try' }
    const asking = { ...call, sandbox_permissions: 'danger-full-access', justification: 'To test' }
    assert.match(await agent.call('pwsh', call), /Nothing on devbox can confine.*Approve/)
    person.answer = 'rejected'
    assert.match(await agent.call('pwsh', asking), /rejected/)
    assert.equal(await machine.exists('ran'), false)
    person.answer = 'allowed-once'
    assert.match(await agent.call('pwsh', asking), /^\/srv\/app\n.*exit code: 7/s)
    assert.deepEqual([await machine.read('ran'), person.asked.length], ['é\n', 2])
  })
})

test('the start takes at most four round trips beyond the login, and each step one', async () => {
  const login = await roundTripsOf(machine, () => dsh.run(['ssh', 'devbox', 'exit']))
  const start = await roundTripsToStart(
    dsh,
    machine,
    async (agent) => {
      assert.match(agent.context, /ROOT-RULE/)
      await assertOneRoundTripEach(agent, machine, 'pwsh')
    },
    { workspace, env: { DSH_PERMISSION_MODE: 'danger-full-access' } },
  )
  assert(start - login <= 4, `${start - login} round trips`)
})

test('it has no kept jobs, and says so when one is asked for', async () => {
  const refused = await dsh.farhand(['exec', 'devbox', '--detach', 'Get-Date'])
  assert.equal(refused.code, 1)
  assert.match(refused.stderr, /devbox runs Windows, where jobs cannot be kept/)
  assert.match((await dsh.farhand(['jobs', 'devbox'])).stdout, /^No jobs/)
})
