import type { Lane } from './lane.ts'

/**
 * Pings a quiet lane, and ends one that has been silent for `deadSeconds`. Silence is counted in
 * beats, not by the clock, so that time which the hub spent asleep is not held against the link.
 */
export function keepHeartbeat(lane: Lane, deadSeconds: number, leaseSeconds: number): void {
  // Pings also renew the lease.
  const beatSeconds = Math.min(deadSeconds / 10, leaseSeconds / 4)
  let seenBytes = lane.bytesReceived
  let silentBeats = 0
  const timer = setInterval(() => {
    silentBeats = lane.bytesReceived === seenBytes ? silentBeats + 1 : 0
    seenBytes = lane.bytesReceived
    // A ping fails only with the lane, and the lane reports that itself.
    if (silentBeats === 1) lane.ping().catch(() => undefined)
    if (silentBeats * beatSeconds >= deadSeconds) lane.end(`no answer for ${deadSeconds} s`)
  }, beatSeconds * 1000).unref()
  void lane.ended.then(() => clearInterval(timer))
}
