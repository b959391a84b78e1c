/** The operations that run the lane itself. */
import { readGreeting, type Greeting } from '../facts.ts'
import type { Platform } from '../platform.ts'
import { noResult, type Argument, type Request } from './request.ts'

export interface Hello {
  /** Names this hub process's folder on the machine. */
  session: string
  leaseSeconds: number
  platform: Platform['name'] | 'auto'
  previous: Greeting | undefined
  /** The previous login was ours alone, so nobody else's session ends with it. */
  endsOldLogin: boolean
}

/** Ends the previous lane, takes over its folder, and describes the machine. */
export function hello({ platform, previous, ...args }: Hello): Request<Greeting> {
  const { pid = '', start = '', boot = '' } = previous?.identity ?? {}
  const old = { oldState: previous?.facts.stateDir ?? '', oldPid: pid, oldStart: start }
  return {
    operation: 'hello',
    args: { ...args, ...old, oldBoot: boot },
    inLane: true,
    read: (reply) => readGreeting(reply, platform),
  }
}

export const ping = (): Request => inLane('ping', {})

/** How long the machine waits for a silent hub before it ends the hub's commands. */
export const lease = (leaseSeconds: number): Request => inLane('lease', { leaseSeconds })

/** Ends the commands that still run, and removes this hub's folder. */
export const goodbye = (): Request => ({ ...inLane('goodbye', {}), repeatable: true })

/** Keeps one piece of a payload until the request with that id comes. */
export const hold = (id: number, index: number, piece: Buffer): Request =>
  inLane('hold', { id, index, piece })

/** Drops the pieces of a request that will not come. */
export const release = (id: number, held: number): Request => inLane('release', { id, held })

/** Lets the machine send this many more pieces, or fewer if it is negative. */
export const credit = (pieces: number): Request => inLane('credit', { pieces })

/** Ends the work on requests that were sent together. */
export const cancel = (worker: number, ids: readonly number[]): Request =>
  inLane('cancel', { worker, ids: ids.map(String) })

function inLane(operation: string, args: Record<string, Argument>): Request {
  return { operation, args, inLane: true, read: noResult }
}
