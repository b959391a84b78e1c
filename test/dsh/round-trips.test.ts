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
      let created = 0
      const steps: Record<string, () => Promise<string>> = {
        bash: () => agent.bash('echo one'),
        read: () => agent.call('read', { file_path }),
        edit: () => agent.call('edit', { file_path, old_string: 'one', new_string: 'one more' }),
        write: () => agent.call('write', { file_path, content: 'one' }),
        create: () => agent.call('write', { file_path: `b/new/${++created}`, content: 'one' }),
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

test('a step moves about the bytes that the model is shown', async () => {
  await machine.sh(`cd a; mkdir logs hits tree
    awk 'BEGIN { for (n = 1; n <= 210000; n++) printf "2026-01-04T10:00:%09.6fZ INFO worker-%d step=%d loss=%.5f lr=%.6f batch finished in %d ms\\n",
      n / 4000, n % 8, n, rand(), rand() / 100, rand() * 900 }' >logs/train.log
    head -c 470000 logs/train.log >medium.log; head -c 100000 medium.log >small.log
    head -n 60000 logs/train.log | split -l 600 - hits/part
    cd tree; seq -f component%g.ts 3000 | xargs touch`)
  const steps: [kilobytes: number, tool: string, args: object, gives: RegExp][] = [
    [20, 'read', { file_path: 'logs/train.log', offset: 99_999, limit: 20 }, /100018 of 210000/],
    [12, 'read', { file_path: 'medium.log', offset: 3000, limit: 50 }, /step=3049 /],
    [40, 'read', { file_path: 'small.log', limit: 5 }, /step=5 /],
    [6, 'read', { file_path: 'small.log', offset: 500, limit: 5 }, /step=504 /],
    [2000, 'grep', { pattern: 'finished', path: 'hits' }, /of 60000 matches/],
    [20, 'grep', { pattern: 'finished', path: 'logs' }, /narrow pattern/],
    [80, 'glob', { pattern: '*.ts', path: 'tree' }, /of 3000 paths/],
  ]
  const { bytes } = machine.proxy
  await dsh.headless(
    async (agent) => {
      await agent.bash('true')
      for (const [kilobytes, tool, args, gives] of steps) {
        const { up, down } = bytes
        assert.match(await agent.call(tool, args), gives)
        const moved = { up: bytes.up - up, down: bytes.down - down }
        const told = JSON.stringify({ args, moved })
        assert.ok(moved.up + moved.down < kilobytes * 1000 && moved.up < 20_000, told)
      }
    },
    { workspace },
  )
})
