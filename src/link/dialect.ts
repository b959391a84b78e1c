import type { ChannelStart } from '../ssh/connection.ts'
import type { Request } from './protocol/request.ts'

/** A request as it travels. With the id `none` it gets no reply. */
export interface Step extends Pick<Request, 'operation' | 'args' | 'inLane'> {
  id: number | 'none'
}

/** A command that gets a channel of its own. */
export interface Launch {
  /** Sets the supervisor's news apart from the command's own output. */
  mark: string
  /** Where the PID is recorded for the lease, if anything is writable. */
  record: string | undefined
  cwd: string
  prelude?: string | undefined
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
  /** Requests that run one after the other, under the number by which `cancel` finds them. */
  requests(steps: readonly Step[], worker: number): Buffer
  /** Gzipped bytes, as the far side's payload. */
  packedPayload(gzipped: Buffer): Buffer
  /** A command's words as `spawn` takes them. */
  argv(argv: readonly string[]): readonly string[]
  stream(launch: Launch, stdin: 'ignore' | 'pipe'): ChannelStart
  terminal(launch: Launch, size: TerminalSize): { start: ChannelStart; launchLine: Buffer }
}
