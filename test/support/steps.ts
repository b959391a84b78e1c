import assert from 'node:assert/strict'
import type { TestMachine } from './machine.ts'
import type { Agent } from './model.ts'

/** The workspace must hold `a/b/file.txt`, with "one" in it. */
export async function assertOneRoundTripEach(
  agent: Agent,
  { proxy }: TestMachine,
  shellTool: string,
): Promise<void> {
  const file_path = 'a/b/file.txt'
  const steps = {
    [shellTool]: { command: 'echo one', description: 'Say' },
    read: { file_path },
    edit: { file_path, old_string: 'one', new_string: 'one more' },
    write: { file_path, content: 'one' },
    grep: { pattern: 'one' },
    glob: { pattern: '**/*.txt' },
  }
  for (const [name, args] of Object.entries(steps)) {
    // On a busy hub, answers that rode along can expire before dsh asks.
    let count = Infinity
    for (let tries = 0; tries < 12 && count > 1; tries++) {
      const before = proxy.roundTrips
      assert.doesNotMatch(await agent.call(name, args), /^Error/)
      count = proxy.roundTrips - before
    }
    assert.equal(count, 1, name)
  }
}
