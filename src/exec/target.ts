import type { Readable, Writable } from 'node:stream'
import { pathOn } from '../link/facts.ts'
import type { Policy } from '../world/policy.ts'
import type { World } from '../world/world.ts'
import { DialQueue } from './dial-queue.ts'

type Output = 'pipe' | { maxBytes: number }
type Reader = { readFrom(offset: number): { text: string; lossy: boolean } }

/** What World's processes and dsh's own both take. */
export interface CommandSpec {
  stdio: { stdin: 'ignore' | 'pipe' | { data: Buffer }; stdout: Output; stderr: Output }
  /** With no input, piped output is to go on after a dropped link. */
  durable?: boolean
  graceMs: number
  signal: AbortSignal
}

export interface RunningCommand {
  stdin: Writable | undefined
  stdout: Readable | undefined
  stderr: Readable | undefined
  done: Promise<{ exitCode: number | null; signal: string | null }>
  /** Once it has ended: false if it had finished by itself before a Stop reached it. */
  readonly stopped?: boolean | undefined
  terminate(): void
  collected: { stdout?: Reader | undefined; stderr?: Reader | undefined }
}

/** Somewhere that a line for the shell can be run. */
export interface ExecTarget {
  name: string
  start(command: string, spec: CommandSpec): Promise<RunningCommand>
}

interface Setting {
  /** As typed. The home folder unless given. */
  cwd?: string | undefined
  policy?: Policy | undefined
  /** For a person's own command, which gets the secrets of her terminal too. */
  withholdsNothing?: boolean
}

const dials = new DialQueue()

/** Connects to one of many machines that are being asked at once. */
export async function reach(world: World, signal?: AbortSignal): ReturnType<World['connect']> {
  if (world.link.state !== 'connected') await dials.run(() => world.connect(signal))
  return world.connect(signal)
}

/** Runs commands in bash, or sh where there is none. */
export function machineTarget(world: World, { cwd, ...setting }: Setting = {}): ExecTarget {
  return {
    name: world.machine.name,
    async start(command, spec) {
      const facts = await reach(world, spec.signal)
      spec.signal.throwIfAborted()
      const argv =
        facts.system.name === 'windows' ? powershellArgv('pwsh', command) : ['bash', '-c', command]
      return world.processes.spawn({ ...spec, ...setting, argv, cwd: pathOn(facts, cwd) })
    },
  }
}

export function powershellArgv(program: string, command: string): string[] {
  const inUtf8 = '[Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false)'
  return [program, '-NoProfile', '-NonInteractive', '-Command', `${inUtf8}; ${command}`]
}
