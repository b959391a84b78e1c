import type { MachineView, Sighting } from '../../dsh/web/protocol.ts'
import { useFeed } from '../feed.ts'
import { live } from '../live.ts'
import type { ShownState } from '../ui/status.tsx'

export type Sightings = Record<string, Sighting>

/** What Fleet knows of its machines, by id. Asking makes it probe, so only an open view asks. */
export function useSightings(): Sightings {
  const hasFleet = live.use().machines.some(({ source }) => source === 'fleet')
  const { value, fault } = useFeed('watchSightings', hasFleet)
  return value && !fault ? value.byId : {}
}

/** This dsh's own link or, while it has none, what Fleet's probe found. */
export function shownState({ id, state }: MachineView, sightings: Sightings): ShownState {
  const online = sightings[id]?.online
  if (online === false && (state === 'idle' || state === 'connecting')) return 'offline'
  return online && state === 'idle' ? 'online' : state
}
