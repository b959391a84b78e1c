import { setMaxListeners } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import type { Policy } from '../world/policy.ts'
import type { World } from '../world/world.ts'
import { DialQueue } from './dial-queue.ts'

const GRACE_MS = 1000
/** A machine that has not confirmed a time-out by then is no longer waited for. */
const GIVE_UP_MS = GRACE_MS + 2000

type Output = 'pipe' | { maxBytes: number }

/** The part of dsh's process specification that a command needs. */
export interface CommandSpec {
  stdio: { stdin: 'ignore' | 'pipe'; stdout: Output; stderr: Output }
  graceMs: number
  signal: AbortSignal
}

type Reader = { readFrom(offset: number): { text: string; lossy: boolean } }

export interface Command {
  stdin: Writable | undefined
  stdout: Readable | undefined
  stderr: Readable | undefined
  done: Promise<{ exitCode: number | null; signal: string | null }>
  terminate(): void
  collected: { stdout?: Reader | undefined; stderr?: Reader | undefined }
}

export interface ExecTarget {
  name: string
  start(command: string, spec: CommandSpec): Promise<Command>
}

export interface ExecResult {
  machine: string
  /** Null if it was killed, never ran, or was lost sight of. */
  exitCode: number | null
  signal?: string
  timedOut: boolean
  /** Why the command could not be run or followed. */
  error?: string
  /** The end of each stream. */
  stdout: string
  stderr: string
  truncated: boolean
}

export interface ExecOptions {
  timeoutMs: number | undefined
  /** For each stream of each machine. */
  maxBytes: number
  onResult?: ((result: ExecResult) => void) | undefined
  signal?: AbortSignal | undefined
}

const dials = new DialQueue()

/** Runs commands in bash, or sh where there is none; in the home folder unless `cwd` is given. */
export function machineTarget(
  world: World,
  { cwd, policy }: { cwd?: string | undefined; policy?: Policy | undefined } = {},
): ExecTarget {
  return {
    name: world.machine.name,
    async start(command, spec) {
      if (world.link.state !== 'connected') await dials.run(() => world.connect(spec.signal))
      const { platform, home } = await world.connect(spec.signal)

      spec.signal.throwIfAborted()
      const argv =
        platform === 'windows' ? powershellArgv('pwsh', command) : ['bash', '-c', command]
      return world.processes.spawn({ ...spec, argv, cwd: cwd ?? home, ...(policy && { policy }) })
    },
  }
}

export function powershellArgv(program: string, command: string): string[] {
  const inUtf8 = '[Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false)'
  return [program, '-NoProfile', '-NonInteractive', '-Command', `${inUtf8}; ${command}`]
}

/** Runs one command everywhere at once. A machine's failure is its result, and holds up no other. */
export async function execOnAll(
  targets: ExecTarget[],
  command: string,
  options: ExecOptions,
): Promise<ExecResult[]> {
  if (command.trim() === '') throw new Error('The command is empty.')
  if (command.includes('\0')) throw new Error('A command cannot hold a NUL character.')
  options.signal?.throwIfAborted()
  const ending = new AbortController()
  const abandoned = Promise.withResolvers<never>()
  abandoned.promise.catch(() => {})
  setMaxListeners(0, ending.signal)
  const end = (): void => {
    ending.abort()
    clearTimeout(timer)
    timer = setTimeout(() => abandoned.reject(new Error('It stopped answering.')), GIVE_UP_MS)
  }
  let timer = options.timeoutMs === undefined ? undefined : setTimeout(end, options.timeoutMs)
  options.signal?.addEventListener('abort', end)

  const collect = { maxBytes: options.maxBytes }
  const spec: CommandSpec = {
    stdio: { stdin: 'ignore', stdout: collect, stderr: collect },
    graceMs: GRACE_MS,
    signal: ending.signal,
  }
  const results = await Promise.all(
    targets.map(async (target) => {
      const result = await execOn(target, command, spec, abandoned.promise)
      options.onResult?.(result)
      return result
    }),
  )
  clearTimeout(timer)
  options.signal?.removeEventListener('abort', end)
  options.signal?.throwIfAborted()
  return results
}

async function execOn(
  target: ExecTarget,
  command: string,
  spec: CommandSpec,
  abandoned: Promise<never>,
): Promise<ExecResult> {
  let running: Command | undefined
  let ending: Pick<ExecResult, 'exitCode' | 'signal' | 'error'>
  try {
    running = await Promise.race([target.start(command, spec), abandoned])
    const { exitCode, signal } = await Promise.race([running.done, abandoned])
    ending = { exitCode, ...(signal && { signal }) }
  } catch (error) {
    const neverRan = running === undefined && spec.signal.aborted
    const reason = neverRan
      ? 'It did not answer in time, so nothing ran.'
      : (error as Error).message
    ending = { exitCode: null, error: reason }
  }
  const stdout = running?.collected.stdout?.readFrom(0)
  const stderr = running?.collected.stderr?.readFrom(0)
  return {
    machine: target.name,
    ...ending,
    timedOut: spec.signal.aborted,
    stdout: stdout?.text ?? '',
    stderr: stderr?.text ?? '',
    truncated: Boolean(stdout?.lossy || stderr?.lossy),
  }
}

export const succeeded = (result: ExecResult): boolean => result.exitCode === 0 && !result.timedOut

/** How a command ended, in a few words. */
export function statusOf({ exitCode, signal, timedOut, error }: ExecResult): string {
  if (error !== undefined) return `failed: ${error}`
  if (timedOut) return 'timed out'
  return signal ? `killed by ${signal}` : `exit ${exitCode}`
}

/** Puts machines with the same ending and output together, the largest group first. */
export function groupResults(results: ExecResult[]): { machines: string[]; result: ExecResult }[] {
  const groups = Map.groupBy(results, (result) => JSON.stringify({ ...result, machine: '' }))
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => ({ machines: group.map(({ machine }) => machine), result: group[0]! }))
}
