import type { Readable, Writable } from 'node:stream'
import type { Policy } from '../policy.ts'
import type { Collect, OutputTail } from './output-tail.ts'

// The shapes of dsh's `ctx.subprocess`, with paths that are the machine's.

export type OutputMode = 'pipe' | 'inherit' | Collect

export interface Command {
  argv: readonly string[]
  cwd: string
  /** Laid over the account's environment. `undefined` removes a name. */
  env?: Readonly<Record<string, string | undefined>> | undefined
  /** Between TERM and KILL, and for output to drain once the command has exited. */
  graceMs: number
  signal?: AbortSignal | undefined
  policy?: Policy | undefined
  /** A program and its arguments, which run outside the sandbox and get the rest as arguments. */
  outside?: readonly string[]
  /** Nobody asked for it, so after Disconnect it waits for the next connection and makes none. */
  inBackground?: boolean
  /** A person's own command, which also gets the variables that look like secrets. */
  withholdsNothing?: boolean
}

export interface SpawnSpec extends Command {
  stdio: {
    stdin: 'ignore' | 'pipe' | { readonly data: string | Buffer }
    stdout: OutputMode
    stderr: OutputMode
  }
  /** The caller waits for the end, and reads the output only then. */
  outputAtEnd?: boolean
  /**
   * With no input and both outputs piped, the command outlives a dropped link, and its output goes
   * on where it stopped. That needs sh and a writable folder.
   */
  durable?: boolean
}

export interface Outcome {
  exitCode: number | null
  signal: NodeJS.Signals | null
}

export interface RemoteProcess {
  readonly pid: number
  readonly stdin: Writable | undefined
  readonly stdout: Readable | undefined
  readonly stderr: Readable | undefined
  readonly collected: { readonly stdout?: OutputReader; readonly stderr?: OutputReader }
  /** Rejects if the command could not start, or if how it ended cannot be known. */
  readonly done: Promise<Outcome>
  terminate(): void
  waitForExit(signal?: AbortSignal): Promise<boolean>
}

export interface Spawned extends RemoteProcess {
  /** As `done`, but after a Stop that could not reach the machine it waits for the link. */
  readonly end: Promise<Outcome>
  /** Once it has ended: whether that was our doing. If not, it had finished by itself. */
  readonly stopped: boolean
}

export type OutputReader = Pick<OutputTail, 'readFrom' | 'bytes'>

/** A command as the far side takes it: confined if need be, with its whole environment. */
export interface Prepared {
  argv: readonly string[]
  cwd: string
  /**
   * Run by sh before `environment` is applied. If it fails, nothing is started, and the command is
   * prepared once more.
   */
  prelude?: string | undefined
  environment: readonly string[]
}
