import { randomBytes } from 'node:crypto'
import type { Link } from '../../link/link.ts'
import { unlessAborted } from '../../link/waiting.ts'
import type { Lookups } from '../files/lookups.ts'

/** It must change nothing, as it is sent again after a drop. */
export interface Script {
  text: string
  variables: Record<string, string>
}

/** Runs on a thread of a PowerShell lane, and returns what the script wrote to `$reply`. */
export async function runScript(
  link: Pick<Link, 'query'>,
  lookups: Pick<Lookups, 'rideAlong'>,
  { text, variables }: Script,
  signal: AbortSignal,
): Promise<Buffer> {
  signal.throwIfAborted()
  const name = randomBytes(8).toString('hex')
  const rideAlong = lookups.rideAlong()
  const args = [name, text, Object.keys(variables), Object.values(variables), ...rideAlong.args]
  try {
    const reply = await unlessAborted(link.query('script', args), signal)
    const bytes = reply.bytes()
    rideAlong.read(reply)
    return bytes
  } catch (error) {
    // If the link is down, the script ends with its lane.
    if (signal.aborted) link.query('cancel', [name]).catch(() => undefined)
    throw error
  }
}
