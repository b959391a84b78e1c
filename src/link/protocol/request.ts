import type { Reply } from '../frames.ts'

/** A string holds no NUL. A buffer is any bytes. */
export type Argument = string | number | boolean | readonly string[] | Buffer

/** One operation with its arguments, and how its reply is read. See docs/protocol.md. */
export interface Request<Result = void> {
  operation: string
  /** `maxBytes` is `$arg_max_bytes` to sh and `$maxBytes` to PowerShell. */
  args: Record<string, Argument>
  /** Any bytes, of any size. */
  payload?: Buffer
  read(reply: Reply): Result
  /** Asking twice does no harm, so it is asked again after a drop. */
  repeatable?: boolean
  /** It touches nothing that can hang, so the lane itself runs it, in the order sent. */
  inLane?: boolean
  /** Once it has been sent, an abort no longer ends it, since its outcome would then be unknown. */
  isSeenThrough?: boolean
  /** What to name if the machine does not answer. */
  path?: string
  /** How long the reply may stand still while the link works. A function is asked anew each time. */
  patienceMs?: number | (() => number)
}

export const noResult = (): void => undefined
