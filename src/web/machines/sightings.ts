import { useEffect, useState } from 'react'
import type { Sighting } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'

const REFRESH_MS = 1000

/** What Fleet knows of its machines, by id. Asking makes it probe, so only an open view asks. */
export function useSightings(): Record<string, Sighting> {
  const [sightings, setSightings] = useState<Record<string, Sighting>>({})
  const hasFleet = live.use().machines.some(({ source }) => source === 'fleet')
  useEffect(() => {
    if (!hasFleet) return undefined
    const closed = new AbortController()
    const follow = async (): Promise<void> => {
      while (!closed.signal.aborted) {
        // With no answer, a card shows this dsh's own link.
        if (!document.hidden) {
          setSightings(await call('sightings', {}, closed.signal).catch(() => ({})))
        }
        await new Promise((resolve) => setTimeout(resolve, REFRESH_MS))
      }
    }
    void follow()
    return () => closed.abort()
  }, [hasFleet])
  return sightings
}
