// A session on a machine that is said to be Windows, and has PowerShell and no sandbox.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { waitFor } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import { fileNeeds } from '../../support/needs.ts'
import { personAt } from '../../support/person.ts'
import { POWERSHELL } from '../../support/powershell.ts'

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
    assert.match(await agent.call('pwsh', call), /Nothing on devbox can confine.*approve/)
    person.answer = 'rejected'
    assert.match(await agent.call('pwsh', asking), /rejected/)
    assert.equal(await machine.exists('ran'), false)
    person.answer = 'allowed-once'
    assert.match(await agent.call('pwsh', asking), /^\/srv\/app\n.*exit code: 7/s)
    assert.deepEqual([await machine.read('ran'), person.asked.length], ['é\n', 2])
  })
})

test('each step takes one round trip', async () => {
  await dsh.headless(
    async (agent) => {
      const file_path = 'a/b/file.txt'
      const steps: Record<string, (turn: number) => object> = {
        read: () => ({ file_path }),
        edit: (turn) => ({ file_path, old_string: 'one', new_string: `one ${turn}` }),
        write: (turn) => ({ file_path, content: `one ${turn}` }),
        pwsh: () => ({ command: 'echo one', description: 'Say' }),
        grep: () => ({ pattern: 'one' }),
        glob: () => ({ pattern: '**/*.txt' }),
      }
      for (const [name, args] of Object.entries(steps)) {
        // On a busy hub, answers that rode along can expire before dsh asks.
        let fewest = Infinity
        for (let turn = 0; turn < 8 && fewest > 1; turn++) {
          const before = machine.proxy.roundTrips
          assert.doesNotMatch(await agent.call(name, args(turn)), /^Error/)
          fewest = machine.proxy.roundTrips - before
        }
        assert.equal(fewest, 1, name)
      }
    },
    { workspace, env: { DSH_PERMISSION_MODE: 'danger-full-access' } },
  )
})
