import { setTimeout as sleep } from 'node:timers/promises'
import type { TestDsh } from '../../test/support/dsh.ts'
import type { TestMachine } from '../../test/support/machine.ts'
import type { Random } from '../../test/support/random.ts'

type Fault = (machine: TestMachine, dsh: TestDsh, random: Random) => Promise<void> | void

export const FAULTS: Record<string, Fault> = {
  cut: ({ proxy }) => proxy.cut(),

  'cut in mid-message': ({ proxy }, _, random) =>
    proxy.cutAfter(random.int(1, 20_000), random.pick(['up', 'down'] as const)),

  stall: async ({ proxy }, _, random) => {
    proxy.stall()
    await sleep(random.int(50, 1500))
    proxy.resume()
  },

  'stall, then cut': async ({ proxy }, _, random) => {
    proxy.stall()
    await sleep(random.int(50, 500))
    proxy.cut()
    proxy.resume()
  },

  'stall, then killed ssh': async (machine, dsh, random) => {
    machine.proxy.stall()
    await sleep(random.int(50, 300))
    killSsh(dsh, random)
    machine.proxy.resume()
  },

  'killed ssh': (_, dsh, random) => killSsh(dsh, random),
}

function killSsh(dsh: TestDsh, random: Random): void {
  const running = dsh.processes().filter(({ command }) => /^\S*\/ssh |^ssh: /.test(command))
  try {
    if (running.length > 0) process.kill(random.pick(running).pid, 'SIGKILL')
  } catch {
    // It had just ended.
  }
}
