import type { MachineView, Sighting } from '../../dsh/web/protocol.ts'
import { useFeed } from '../feed.ts'
import { live } from '../live.ts'
import type { ShownState } from '../ui/status.tsx'

export type Sightings = Record<string, Sighting>

const NOT_PROBED: Sighting = { online: undefined, system: '', roundTripMs: undefined }

/** What Fleet knows of its machines, by id. Asking makes it probe, so only an open view asks. */
export function useSightings(): Sightings {
  const enrolled = live.use().machines.filter(({ source }) => source === 'fleet')
  const { value, fault } = useFeed('watchSightings', enrolled.length > 0)
  if (fault) return {}
  return value?.byId ?? Object.fromEntries(enrolled.map(({ id }) => [id, NOT_PROBED]))
}

/** This dsh's own link or, while it has none, what Fleet's probe found. */
export function shownState({ id, state }: MachineView, sightings: Sightings): ShownState {
  const sighting = sightings[id]
  if (!sighting || state === 'connected') return state
  if (sighting.online === false) return 'offline'
  if (state !== 'idle') return state
  return sighting.online ? 'online' : 'probing'
}
