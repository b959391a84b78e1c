import type { MachineView, SessionPlace } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live, useMachine } from '../live.ts'
import type { SessionProps } from '../shell.ts'
import { useLoaded } from '../ui/requests.ts'

export interface ShownPlace {
  /** Nothing once it has been removed. */
  machine: MachineView | undefined
  name: string
  /** `gpu:/srv/app` */
  address: string
}

/** The names that machines had when this page last saw them, by id. */
const lastNames = new Map<string, string>()

/** Where a session's tools act. `null` for a local session, and nothing until that is known. */
export function useSessionPlace(props: SessionProps): ShownPlace | null | undefined {
  const cwd = props.useSessions((sessions) => sessions.byId[props.sessionId]?.cwd)
  const { value: place } = useLoaded<SessionPlace | null>(
    async (signal) => (cwd ? call('place', { cwd }, signal) : null),
    [cwd],
  )
  const machine = useMachine(place?.machineId)
  if (live.use().revision === '') return undefined
  if (!place) return place
  if (machine) lastNames.set(machine.id, machine.name)
  const name = lastNames.get(place.machineId) ?? place.machineName
  return { machine, name, address: `${name}:${place.path}` }
}
