import type { Sighting } from '../../dsh/web/protocol.ts'
import { useFeed } from '../feed.ts'
import { live } from '../live.ts'

/** What Fleet knows of its machines, by id. Asking makes it probe, so only an open view asks. */
export function useSightings(): Record<string, Sighting> {
  const hasFleet = live.use().machines.some(({ source }) => source === 'fleet')
  const { value, fault } = useFeed('watchSightings', hasFleet)
  // With no answer, a card shows this dsh's own link.
  return value && !fault ? value.byId : {}
}
