/** Fleet's methods in the owner process, and a typed way to call them from any other. */
import type { Machines } from '../machines/registry.ts'
import type { Owner, Service } from '../owner/owner.ts'
import { Desk } from './desk.ts'
import type { Fleet } from './fleet.ts'
import { approve, deny, dismiss, expire, invite, type InviteOptions } from './invitations.ts'
import { startJoinServer } from './join-server.ts'
import { Keepers } from './keepers.ts'
import { Ledger } from './ledger.ts'
import { recover, revoke } from './members.ts'
import { overview, viewInvite, viewMachine } from './overview.ts'
import { isLive, stateOf } from './records.ts'
import { forgetRelay, revokeAllOn, saveRelay, unusedRelay, withdrawInvites } from './relays.ts'
import type { RelaySettings } from './relays.ts'
import { StatusBoard } from './status.ts'
import { updateMachine } from './update.ts'
import { WaitingRoom } from './waiting-room.ts'

/** Deadlines pass and connections drop without a change to the records. */
const TICK_MS = 1000
const WATCH_MS = 30_000
const LAST_SEEN_MS = 5 * 60_000

type Named = { name: string }

function methodsOf(fleet: Fleet) {
  const { ledger, status } = fleet
  return {
    hubKey: () => ledger.identify(),
    saveRelay: (settings: RelaySettings) => saveRelay(fleet, settings),
    unusedRelay: ({ name }: Named) => unusedRelay(ledger, name),
    withdrawInvites: ({ name }: Named) => withdrawInvites(ledger, name),
    revokeAllOn: ({ name }: Named) => revokeAllOn(fleet, name),
    forgetRelay: ({ name }: Named) => forgetRelay(fleet, name),
    invite: (options: InviteOptions) => invite(fleet, options),
    deny: ({ id }: { id: string }) => deny(ledger, id),
    dismiss: ({ id }: { id: string }) => dismiss(ledger, id),
    revoke: ({ name }: Named) => revoke(fleet, name),
    update: ({ name }: Named) => updateMachine(fleet, name),

    async approve({ code, name }: { code: string; name?: string | undefined }) {
      const member = await approve(fleet, code, name)
      const inviteId = ledger.records.invites.find(({ memberId }) => memberId === member.id)?.id
      return { ...viewMachine(fleet, member, member.firstName), inviteId: inviteId ?? '' }
    },

    /** Waits for what `probe` names. Otherwise answers at once, from probes that it keeps going. */
    async overview({ probe }: { probe?: 'all' | 'relays' }) {
      if (probe) {
        const names = ledger.records.relays.map(({ name }) => name)
        const due = names.filter((name) => probe === 'relays' || status.joinPorts.get(name)?.fault)
        const checks = due.map((name) => status.checkRelay(name))
        await Promise.all([...checks, probe === 'all' && status.refresh()])
      } else status.refreshIfStale()
      return overview(fleet)
    },

    /** Answers when the invitation has left the state `since`, or after a while. */
    async watchInvite({ id, since }: { id: string; since: string }, gone: AbortSignal) {
      await ledger.until(() => stateOf(ledger.invite(id)) !== since, WATCH_MS, gone)
      const watched = ledger.invite(id)
      return { ...viewInvite(fleet, watched), online: status.isOnline(watched.memberId ?? '') }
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
  const ledger = new Ledger(machines)
  await recover(ledger)
  await expire(ledger)
  const keepers = new Keepers(ledger, () => startJoinServer(ledger.hub.tls, new Desk(fleet)))
  const status = new StatusBoard(ledger, keepers)
  const fleet: Fleet = { ledger, keepers, status, worlds, waitingRoom: new WaitingRoom() }

  ledger.on('saved', () => review(fleet))
  const ticker = setInterval(() => review(fleet), TICK_MS).unref()
  const lookout = setInterval(() => status.refresh().catch(() => {}), LAST_SEEN_MS).unref()
  const methods = Object.entries(methodsOf(fleet))
  return {
    methods: Object.fromEntries(methods.map(([name, method]) => [`fleet.${name}`, method])),
    busy: () =>
      ledger.records.invites.some(isLive) ||
      ledger.records.relays.some(({ revoking }) => revoking.length > 0),
    async close() {
      for (const timer of [ticker, lookout]) clearInterval(timer)
      await ledger.close()
      await keepers.close()
    },
  }
}

/** Damaged records must not end dsh from a timer, so faults are left to the next call to report. */
function review({ ledger, keepers }: Fleet): void {
  const act = async (): Promise<void> => {
    for (const { name } of ledger.records.relays) keepers.of(name).nudge()
    await expire(ledger)
  }
  act().catch(() => {})
  ledger.emit('change')
}
