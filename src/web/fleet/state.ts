import { useEffect, useMemo, useState } from 'react'
import type { Fault } from '../../coded-error.ts'
import type { FleetState } from '../../dsh/web/fleet/protocol.ts'
import { useFeed } from '../feed.ts'

/** The hub answers at least every 25 seconds, even with no news. */
const SILENCE_MS = 30_000
const RECHECK_MS = 5000

/** While the hub is silent, nothing is called online or offline. */
export function useFleet(): { state: FleetState | undefined; fault: Fault | undefined } {
  const followed = useFeed('watchFleet')
  const heardAt = useMemo(Date.now, [followed])
  const { value, fault } = followed
  const isStale = useNow(RECHECK_MS) - heardAt > SILENCE_MS || fault !== undefined
  if (!value || !isStale) return { state: value, fault }
  const unknown = { online: undefined, roundTripMs: undefined }
  const machines = value.machines.map((machine) => ({ ...machine, ...unknown }))
  const relays = value.relays.map((relay) => ({ ...relay, ...unknown }))
  return { state: { ...value, machines, relays }, fault }
}

/** The time, with its component drawn again that often. */
export function useNow(everyMs: number): number {
  const [, redraw] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => redraw(Date.now()), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return Date.now()
}
