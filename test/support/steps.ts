import assert from 'node:assert/strict'
import { mock } from 'node:test'
import type { World } from '../../src/world/world.ts'
import type { LaunchOptions, TestDsh } from './dsh.ts'
import type { TestMachine } from './machine.ts'
import type { Agent, Script } from './model.ts'

/**
 * The account probe leaves with the model's first request, which does not wait for it. On a busy hub
 * and a fast link, its reply would come first and be counted.
 */
const START_ROUND_TRIP_MS = 400

/** Those that travel together count once. The tidying up after commands, at any time, does not. */
export async function requestsOf({ link }: World, work: () => Promise<unknown>): Promise<number> {
  const { mock: sent } = mock.method(link, 'callInOrder')
  await work().finally(() => sent.restore())
  return sent.calls.filter((call) => call.arguments[0][0].operation !== 'forget').length
}

export async function roundTripsOf(
  { proxy }: TestMachine,
  work: () => Promise<unknown>,
): Promise<number> {
  const before = proxy.roundTrips
  await work()
  return proxy.roundTrips - before
}

/** Runs dsh, and counts the round trips before its first request, those of the login included. */
export async function roundTripsToStart(
  dsh: TestDsh,
  { proxy }: TestMachine,
  script: Script,
  options: LaunchOptions,
): Promise<number> {
  const { roundTrips: launched, roundTripMs } = proxy
  let asked = Infinity
  proxy.roundTripMs = START_ROUND_TRIP_MS
  await dsh.headless((agent) => {
    asked = proxy.roundTrips
    proxy.roundTripMs = roundTripMs
    return script(agent)
  }, options)
  return asked - launched
}

/** The workspace must hold `a/b/file.txt`, with "one" in it. */
export async function assertOneRoundTripEach(
  agent: Agent,
  machine: TestMachine,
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
      count = await roundTripsOf(machine, async () =>
        assert.doesNotMatch(await agent.call(name, args), /^Error/),
      )
    }
    assert.equal(count, 1, name)
  }
}
