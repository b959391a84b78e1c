import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { skill } from './fixtures.ts'

const machine = await startMachine({
  name: 'devbox',
  roundTripMs: 60,
  files: {
    '.git/HEAD': '',
    'AGENTS.md': 'ROOT-RULE',
    'a/b/c/file.txt': 'one 0',
    '.dsh/skills/first/SKILL.md': skill('first'),
    '.dsh/skills/second/SKILL.md': skill('second'),
    '.agents/skills/third/SKILL.md': skill('third'),
  },
})
after(() => machine.stop())
const dsh = await createDsh({ machines: [machine] })

async function roundTrips(work: () => Promise<unknown>): Promise<number> {
  const before = machine.proxy.roundTrips
  await work()
  return machine.proxy.roundTrips - before
}

test('the start takes at most four round trips beyond the login, and each step one', async () => {
  const login = await roundTrips(() => dsh.run(['ssh', 'devbox', 'true']))
  const launched = machine.proxy.roundTrips
  await dsh.headless(
    async (agent) => {
      const start = machine.proxy.roundTrips - launched
      assert.match(agent.context, /ROOT-RULE[^]*About third|About third[^]*ROOT-RULE/)
      assert.ok(start - login <= 4, `${start} round trips, of which ${login} for the login`)

      const file_path = 'a/b/c/file.txt'
      const steps: Record<string, (turn: number) => Promise<string>> = {
        read: () => agent.call('read', { file_path }),
        edit: (turn) =>
          agent.call('edit', { file_path, old_string: 'one', new_string: `one ${turn}` }),
        write: (turn) => agent.call('write', { file_path, content: `one ${turn}` }),
        bash: () => agent.bash('echo one'),
        grep: () => agent.call('grep', { pattern: 'one' }),
        glob: () => agent.call('glob', { pattern: '**/*.txt' }),
      }
      const counts: Record<string, number> = {}
      for (const [name, step] of Object.entries(steps)) {
        // The best of three: on a busy hub, answers that rode along can expire before dsh asks.
        const tries = []
        for (const turn of [1, 2, 3]) {
          tries.push(await roundTrips(async () => assert.doesNotMatch(await step(turn), /^Error/)))
        }
        counts[name] = Math.min(...tries)
      }
      assert.deepEqual(counts, { read: 1, edit: 1, write: 1, bash: 1, grep: 1, glob: 1 })
    },
    { workspace: 'devbox:/srv/app' },
  )
})
