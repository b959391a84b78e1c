/** Fleet's part of `farhand list`. */
import type { Overview, RelayView } from '../../fleet/overview.ts'
import { recordsFile } from '../../fleet/records.ts'
import { callFleet } from '../../fleet/service.ts'
import { farhandHome } from '../../machines/state.ts'
import { visitOwner } from './with-owner.ts'

const OUTDATED = 'Some machines or relays run an earlier release’s scripts. Run: farhand update'

/** Probes every enrolled machine. `notes` are lines to print under the table. */
export async function fleetListing(): Promise<(Overview & { notes: string[] }) | undefined> {
  if (recordsFile(farhandHome()).read().relays.length === 0) return undefined
  const fleet = await visitOwner((owner) => callFleet(owner, 'overview', { probe: 'all' }))
  const notes = [
    ...fleet.relays.flatMap(({ fault }) => fault?.message ?? []),
    ...fleet.relays.flatMap(({ name, revoking }) =>
      revoking.map((machine) => `${machine} is revoked, but relay ${name} has yet to confirm.`),
    ),
    ...fleet.machines
      .filter(({ duplicate }) => duplicate)
      .map(
        ({ name }) => `Two computers are using the identity of ${name}. Run "leave" on the copy.`,
      ),
    ...fleet.machines
      .filter(({ stranded }) => stranded)
      .map(({ name }) => `${name} needs a new invitation, since its relay has a new key.`),
    ...([...fleet.relays, ...fleet.machines].some(({ outdated }) => outdated) ? [OUTDATED] : []),
    ...fleet.requests.map(({ id, request, abandoned }) =>
      abandoned
        ? `${request?.user}@${request?.hostname} has stopped waiting to join: farhand deny ${id}`
        : `${request?.user}@${request?.hostname} asks to join: farhand approve <its code>, or farhand deny ${id}`,
    ),
    ...fleet.invites.map(
      ({ id, expiresAt }) =>
        `An invitation is open until ${new Date(expiresAt).toLocaleString()}. To withdraw it: farhand deny ${id}`,
    ),
  ]
  return { ...fleet, relays: fleet.relays.map(withProblem), notes }
}

export function withProblem(relay: RelayView): RelayView & { problem: string | undefined } {
  return { ...relay, problem: relay.fault?.message }
}
