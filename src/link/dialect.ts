import type { ChannelStart } from '../ssh/connection.ts'

/** A string is a name and holds no NUL. A buffer is any bytes. */
export type Argument = string | number | readonly string[] | Buffer

/** A command that gets a channel of its own. */
export interface Launch {
  /** Sets the supervisor's news apart from the command's own output. */
  mark: string
  /** Where the PID is recorded for the lease, if anything is writable. */
  record: string | undefined
  cwd: string
  /** `NAME=value` sets and `NAME` unsets. */
  environment: readonly string[]
  argv: readonly string[]
}

export interface TerminalSize {
  rows: number
  cols: number
}

/** How one kind of far side is started and spoken to. Its replies are the same in every dialect. */
export interface Dialect {
  /** `previousState` is the private folder that the last lane told of. */
  lane(mark: string, previousState?: string): ChannelStart
  request(id: string, operation: string, args: readonly Argument[]): Buffer
  /** A command's words as `spawn` takes them. */
  argv(argv: readonly string[]): readonly string[]
  stream(launch: Launch, stdin: 'ignore' | 'pipe'): ChannelStart
  terminal(launch: Launch, size: TerminalSize): { start: ChannelStart; launchLine: Buffer }
}
