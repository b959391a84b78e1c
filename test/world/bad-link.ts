// A World behind a proxy, for tests that stall and cut its link.
import type { TestContext } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { worldOn } from '../support/world.ts'

export async function open(t: TestContext, options: MachineOptions = {}, settings = {}) {
  const machine = await startMachine({ roundTripMs: 0, sshdConfig: 'MaxSessions 1', ...options })
  const world = worldOn(machine, settings)
  t.after(() => world.close().then(() => machine.stop()))
  await world.account()
  const { proxy } = machine
  const running = (pattern: RegExp) =>
    machine.processes().filter(({ command }) => pattern.test(command))
  const state = (wanted: string) => waitFor(wanted, () => world.link.state === wanted, 40_000)
  /** A reply to an earlier request must not set it off. */
  const cutAtNextReply = async () => {
    await waitFor('a quiet lane', async () => {
      const requests = world.link.requestCount
      await world.link.ping()
      return world.link.requestCount === requests
    })
    proxy.cutAfter(1, 'down')
  }
  return { machine, world, proxy, running, state, cutAtNextReply }
}
