import type { Lane } from './lane.ts'
import { lease } from './protocol/lane.ts'

export interface Timing {
  leaseSeconds: number
  deadLinkSeconds: number
}

/**
 * Pings a quiet lane, and ends one that has been silent for too long. Silence is counted in beats,
 * not by the clock, so that time which the hub spent asleep is not held against the link.
 */
export function keepHeartbeat(lane: Lane, timing: () => Timing): void {
  let agreedLease = timing().leaseSeconds
  let seenBytes = lane.bytesReceived
  let silentSeconds = 0
  let timer: NodeJS.Timeout
  // A request fails only with the lane, and the lane reports that itself.
  const ignore = (): void => undefined

  const beat = (seconds: number): void => {
    const { deadLinkSeconds, leaseSeconds } = timing()
    const isSilent = lane.bytesReceived === seenBytes
    if (isSilent && silentSeconds === 0) lane.ping().catch(ignore)
    silentSeconds = isSilent ? silentSeconds + seconds : 0
    seenBytes = lane.bytesReceived
    if (silentSeconds >= deadLinkSeconds) lane.end(`no answer for ${deadLinkSeconds} s`)
    if (leaseSeconds !== agreedLease) lane.call(lease((agreedLease = leaseSeconds))).catch(ignore)
    beatLater()
  }
  const beatLater = (): void => {
    // Pings also renew the lease.
    const seconds = Math.min(timing().deadLinkSeconds / 10, timing().leaseSeconds / 4)
    timer = setTimeout(beat, seconds * 1000, seconds).unref()
  }
  beatLater()
  void lane.ended.then(() => clearTimeout(timer))
}
