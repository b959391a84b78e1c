/** Fleet's methods in the owner process, and a typed way to call them from any other. */
import type { Machines } from '../machines/registry.ts'
import { Desk } from './desk.ts'
import { Fleet } from './fleet.ts'
import { approve, deny, invite, type InviteOptions } from './invitations.ts'
import { startJoinServer } from './join-server.ts'
import { recover, revoke } from './members.ts'
import { overview, viewInvite, viewMachine } from './overview.ts'
import type { Owner, Service } from '../owner/owner.ts'
import { isLive, stateOf } from './records.ts'
import { forgetRelay, type RelaySettings, saveRelay, unusedRelay } from './relays.ts'

const WATCH_MS = 30_000
const LAST_SEEN_MS = 5 * 60_000

function methodsOf(fleet: Fleet) {
  return {
    hubKey: () => fleet.identify(),
    saveRelay: (settings: RelaySettings) => saveRelay(fleet, settings),
    unusedRelay: ({ name }: { name: string }) => unusedRelay(fleet, name),
    forgetRelay: ({ name }: { name: string }) => forgetRelay(fleet, name),
    invite: (options: InviteOptions) => invite(fleet, options),
    deny: ({ id }: { id: string }) => deny(fleet, id),
    revoke: ({ name }: { name: string }) => revoke(fleet, name),

    async approve({ code, name }: { code: string; name?: string | undefined }) {
      const member = await approve(fleet, code, name)
      const inviteId = fleet.records.invites.find(({ memberId }) => memberId === member.id)?.id
      return { ...viewMachine(fleet, member, member.firstName), inviteId: inviteId ?? '' }
    },

    /** Waits for what `probe` names. Otherwise answers at once, from probes that it keeps going. */
    async overview({ probe }: { probe?: 'all' | 'relays' }) {
      if (probe === 'all') await fleet.status.refresh()
      else if (probe === 'relays') await fleet.status.refreshRelays()
      else fleet.status.refreshIfStale()
      return overview(fleet)
    },

    /** Answers when the invitation has left the state `since`, or after a while. */
    async watchInvite({ id, since }: { id: string; since: string }, gone: AbortSignal) {
      await fleet.until(() => stateOf(fleet.invite(id)) !== since, WATCH_MS, gone)
      const { memberId = '' } = fleet.invite(id)
      const online = fleet.status.sightings.get(memberId)?.roundTripMs !== undefined
      return { ...viewInvite(fleet, fleet.invite(id)), online }
    },
  }
}

type Methods = ReturnType<typeof methodsOf>

export function callFleet<Name extends keyof Methods>(
  owner: Pick<Owner, 'call'>,
  name: Name,
  params: Parameters<Methods[Name]>[0],
): Promise<Awaited<ReturnType<Methods[Name]>>> {
  return owner.call(`fleet.${name}`, params)
}

export async function fleetService(machines: Machines, worlds: Fleet['worlds']): Promise<Service> {
  const fleet: Fleet = new Fleet(machines, worlds, () =>
    startJoinServer(fleet.hub.tls, new Desk(fleet)),
  )
  await recover(fleet).catch(async (error: unknown) => {
    await fleet.close()
    throw error
  })
  const lookout = setInterval(() => fleet.status.refresh().catch(() => {}), LAST_SEEN_MS).unref()
  const methods = Object.entries(methodsOf(fleet))
  return {
    methods: Object.fromEntries(methods.map(([name, method]) => [`fleet.${name}`, method])),
    busy: () =>
      fleet.records.invites.some(isLive) ||
      fleet.records.relays.some(({ revoking }) => revoking.length > 0),
    close() {
      clearInterval(lookout)
      return fleet.close()
    },
  }
}
