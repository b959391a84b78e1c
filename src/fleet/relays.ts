/** The hub's list of relays. relay-setup.ts does the work on the relay itself. */
import { type Fault, faultOf } from '../coded-error.ts'
import { settlesWithin } from '../link/waiting.ts'
import { FleetError } from './errors.ts'
import type { Fleet } from './fleet.ts'
import { endInvite } from './invitations.ts'
import type { Ledger } from './ledger.ts'
import { CONFIRMATION_MS, expel } from './members.ts'
import { isLive, type Relay } from './records.ts'
import { writeSshConfig } from './ssh-config.ts'

export type RelaySettings = Omit<Relay, 'lastSlot' | 'revoking'>

/** Returns warnings. The relay is saved even if it cannot be reached: a firewall is soon fixed. */
export async function saveRelay(fleet: Fleet, settings: RelaySettings): Promise<Fault[]> {
  const { ledger, keepers, status } = fleet
  const { name: relay, hostKey, boot } = settings
  await ledger.queue.run(async () => {
    // Two entries would each overwrite the other's table of machines.
    const twin = ledger.records.relays.find((one) => one.hostKey === hostKey && one.name !== relay)
    if (twin) throw new FleetError('fleet-relay-known', { relay: twin.name })
    await ledger.change(({ relays, members }) => {
      const earlier = relays.find((one) => one.name === relay)
      for (const member of members) {
        if (member.relay === relay && earlier?.hostKey !== hostKey) member.stranded = true
      }
      if (earlier) Object.assign(earlier, settings)
      else relays.push({ ...settings, lastSlot: 0, revoking: [] })
    })
    await writeSshConfig(ledger.machines)
    await keepers.drop(relay)
  })
  ledger.audit('relay-added', relay)
  const count = ledger.membersOn(relay).filter(({ stranded }) => stranded).length
  return [
    count > 0 && faultOf(new FleetError('fleet-relay-new-key', { relay, count })),
    boot === 'none' && faultOf(new FleetError('fleet-relay-no-boot', { relay })),
    await status.checkRelay(relay),
  ].filter((warning) => !!warning)
}

export function unusedRelay(ledger: Ledger, typedName: string): Relay {
  const relay = ledger.relay(typedName)
  const [user] = ledger.membersOn(relay.name)
  if (!user) return relay
  throw new FleetError('fleet-relay-in-use', { relay: relay.name, machine: ledger.nameOf(user) })
}

/** While the relay is still there to tell the waiting machines. Returns how many were open. */
export function withdrawInvites(ledger: Ledger, relay: string): Promise<number> {
  return ledger.queue.run(async () => {
    const open = ledger.records.invites.filter((one) => one.relay === relay && isLive(one))
    for (const { id } of open) await endInvite(ledger, id, 'cancelled')
    return open.length
  })
}

/** Before a relay is forgotten, so it is asked only once to cut the tunnels. Returns the names. */
export async function revokeAllOn(fleet: Fleet, typedName: string): Promise<string[]> {
  const { ledger, keepers } = fleet
  const { name: relay } = ledger.relay(typedName)
  const names: string[] = []
  await ledger.queue.run(async () => {
    for (const member of ledger.membersOn(relay)) names.push(await expel(fleet, member))
  })
  if (names.length > 0) await settlesWithin(keepers.of(relay).settle(), CONFIRMATION_MS)
  return names
}

export function forgetRelay({ ledger, keepers }: Fleet, typedName: string): Promise<void> {
  return ledger.queue.run(async () => {
    const { name } = unusedRelay(ledger, typedName)
    await ledger.change((records) => {
      records.relays = records.relays.filter((relay) => relay.name !== name)
    })
    await keepers.drop(name)
    await writeSshConfig(ledger.machines)
    ledger.audit('relay-removed', name)
  })
}
