// A World on a test machine, with no dsh above it.
import { parseMachineSettings } from '../../src/machines/machine.ts'
import type { Asker } from '../../src/ssh/askpass.ts'
import { World } from '../../src/world/world.ts'
import type { TestMachine } from './machine.ts'

export const FULL_ACCESS = { mode: 'danger-full-access', root: '/srv/app' } as const
export const WORKSPACE_WRITE = { mode: 'workspace-write', root: '/srv/app' } as const
export const READ_ONLY = { mode: 'read-only', root: '/srv/app' } as const

export function worldOn(machine: TestMachine, settings: object = {}, asker?: Asker): World {
  const { name, sshArgs } = machine
  const parsed = parseMachineSettings({ login: name, sshArgs, ...settings })
  return new World({ ...parsed, id: '0123456789ab', name, source: 'ad-hoc' }, () => asker)
}

/** Spawns a script as dsh's bash tool does. */
export function spawnScript(world: World, script: string, more: object = {}) {
  const collect = { maxBytes: 64_000, spill: { maxBytes: 4_000_000 } }
  return world.processes.spawn({
    argv: ['bash', '-c', script],
    cwd: '/srv/app',
    stdio: { stdin: 'ignore', stdout: collect, stderr: collect },
    // Also the time for output to drain, which a loaded machine needs.
    graceMs: 1500,
    ...more,
  })
}

export async function runScript(world: World, script: string, more: object = {}) {
  const child = spawnScript(world, script, more)
  const outcome = await child.done
  const text = (stream: 'stdout' | 'stderr') => child.collected[stream]!.readFrom(0).text
  return { ...outcome, stdout: text('stdout'), stderr: text('stderr') }
}
