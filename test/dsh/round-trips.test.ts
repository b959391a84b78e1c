import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Agent } from '../support/model.ts'
import { roundTripsOf, roundTripsToStart } from '../support/steps.ts'
import { skill } from './fixtures.ts'

const machine = await startMachine({
  name: 'devbox',
  roundTripMs: 80,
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

const workspace = 'devbox:/srv/app/a'

/** On a busy hub, answers that rode along can expire before dsh asks for them, so try a few times. */
async function assertAtMost(
  limit: number,
  what: string,
  count: () => Promise<number>,
): Promise<void> {
  const counts = [await count()]
  while (counts.at(-1)! > limit && counts.length < 8) counts.push(await count())
  assert.ok(counts.at(-1)! <= limit, `${what} took ${counts.join(', ')} round trips`)
}

test('the start takes at most four round trips beyond the login', async () => {
  const isTold = ({ context }: Agent): void => {
    for (const told of [/ROOT-RULE/, /About first/, /About third/]) assert.match(context, told)
  }
  const login = await roundTripsOf(machine, () => dsh.run(['ssh', 'devbox', 'true']))
  await assertAtMost(
    4,
    'the start',
    async () => (await roundTripsToStart(dsh, machine, isTold, { workspace })) - login,
  )
})

test('each step takes one round trip', async () => {
  await dsh.headless(
    async (agent) => {
      const file_path = 'b/c/file.txt'
      const steps: Record<string, () => Promise<string>> = {
        bash: () => agent.bash('echo one'),
        read: () => agent.call('read', { file_path }),
        edit: () => agent.call('edit', { file_path, old_string: 'one', new_string: 'one more' }),
        write: () => agent.call('write', { file_path, content: 'one' }),
        'reads side by side': async () => {
          const paths = [file_path, '../AGENTS.md', '../.dsh/skills/first/SKILL.md']
          return (
            await agent.callTogether(paths.map((path) => ['read', { file_path: path }]))
          ).join()
        },
        grep: () => agent.call('grep', { pattern: 'one' }),
        glob: () => agent.call('glob', { pattern: '**/*.txt' }),
      }
      for (const [name, step] of Object.entries(steps)) {
        await assertAtMost(1, name, () =>
          roundTripsOf(machine, async () => assert.doesNotMatch(await step(), /^Error/)),
        )
      }
    },
    { workspace },
  )
})
