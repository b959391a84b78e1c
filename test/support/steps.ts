import assert from 'node:assert/strict'
import type { LaunchOptions, TestDsh } from './dsh.ts'
import type { TestMachine } from './machine.ts'
import type { Agent, Script } from './model.ts'

/**
 * The account probe leaves with the model's first request, and nothing waits for it. Its reply must
 * not come first and be counted, however busy the hub is.
 */
const START_ROUND_TRIP_MS = 400

/** Runs dsh, and counts the round trips before its first request, beyond those of a bare login. */
export async function roundTripsToStart(
  dsh: TestDsh,
  { name, proxy }: TestMachine,
  script: Script,
  options: LaunchOptions,
): Promise<number> {
  const { roundTrips: before, roundTripMs } = proxy
  await dsh.run(['ssh', name, 'exit'])
  const launched = proxy.roundTrips
  let asked = Infinity
  proxy.roundTripMs = START_ROUND_TRIP_MS
  await dsh.headless((agent) => {
    asked = proxy.roundTrips
    proxy.roundTripMs = roundTripMs
    return script(agent)
  }, options)
  return asked - launched - (launched - before)
}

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
