import { useEffect, useState } from 'react'
import type { Fault } from '../../coded-error.ts'
import type { FleetState } from '../../dsh/web/fleet/protocol.ts'
import { follow } from '../feed.ts'
import { createStore } from '../store.ts'

/** The hub answers at least every 25 seconds, even with no news. */
const SILENCE_MS = 30_000
const RECHECK_MS = 5000

const followed = createStore<{ value?: FleetState | undefined; fault?: Fault; at: number }>({
  at: 0,
})

export function followFleet(): () => void {
  return follow('watchFleet', (news) => followed.set({ ...news, at: Date.now() }))
}

/** While the hub is silent, nothing is called online or offline. */
export function useFleet(): { state: FleetState | undefined; fault: Fault | undefined } {
  const { value, fault, at } = followed.use()
  const isStale = useNow(RECHECK_MS) - at > SILENCE_MS || fault !== undefined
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
