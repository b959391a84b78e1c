/** Approved machines: their rows in the registry, their slots, and their removal. */
import { type Fault, faultOf } from '../coded-error.ts'
import { settlesWithin } from '../link/waiting.ts'
import { randomMachineId } from '../machines/identity.ts'
import { FleetError } from './errors.ts'
import type { Fleet } from './fleet.ts'
import { createKey, removeKey } from './keys.ts'
import type { Ledger } from './ledger.ts'
import { nameAfter, parseFleetName } from './names.ts'
import { type Invite, isLive, isOutdated, type Member, PATIENCE_MS } from './records.ts'
import { machineAlias, sshConfigPath, writeSshConfig } from './ssh-config.ts'

export interface Revocation {
  name: string
  /** Why the relay has yet to cut the tunnel, if so. The hub's key is gone either way. */
  unconfirmed: Fault | undefined
  /** The scripts of an earlier release end no command when the machine is revoked. */
  outdated: boolean
}

/** Above Linux's range for outgoing connections, where services rarely listen. */
const FIRST_SLOT = 61_000
const SLOT_COUNT = 65_536 - FIRST_SLOT
const FAREWELL_MS = 200
export const CONFIRMATION_MS = 8000

/** Makes a member of the machine behind a request. Only from within `Ledger.queue`. */
export async function admit(ledger: Ledger, pending: Invite, chosenName?: string): Promise<Member> {
  if (!pending.request) throw new FleetError('fleet-no-request')
  const { code: _code, nonce: _nonce, ...identity } = pending.request
  if (ledger.records.members.some(({ tunnelKey }) => tunnelKey === identity.tunnelKey)) {
    throw new FleetError('fleet-key-in-use')
  }
  const id = randomMachineId()
  const slot = freeSlot(ledger, pending.relay)
  const loginKey = await createKey(ledger.home, id)
  const firstName = availableName(ledger, chosenName ?? pending.name, identity.hostname)
  const member: Member = { ...identity, id, firstName, relay: pending.relay, slot, loginKey }
  await ledger.change(({ members, relays, invites }) => {
    members.push(member)
    for (const relay of relays) if (relay.name === member.relay) relay.lastSlot = slot
    const approval = { state: 'approved', memberId: id, expiresAt: Date.now() + PATIENCE_MS }
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval)
  })
  await register(ledger, member)
  ledger.audit('approved', `${firstName} (${identity.user}@${identity.hostname})`)
  return member
}

function availableName({ machines }: Ledger, wanted: string | undefined, hostname = ''): string {
  const isTaken = (name: string): boolean => machines.find(name) !== undefined
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken)
}

/** Goes round, so that a revoked machine's slot is the last to be given out again. */
function freeSlot(ledger: Ledger, relay: string): number {
  const taken = new Set(ledger.membersOn(relay).map(({ slot }) => slot))
  const next = Math.max(0, ledger.relay(relay).lastSlot + 1 - FIRST_SLOT)
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + ((next + step) % SLOT_COUNT)
    if (!taken.has(slot)) return slot
  }
  throw new FleetError('fleet-relay-full', { relay })
}

async function register(ledger: Ledger, member: Member): Promise<void> {
  await ledger.machines.add(
    availableName(ledger, member.firstName),
    {
      login: machineAlias(member.id),
      sshArgs: ['-F', sshConfigPath(ledger.home)],
      hostKeyPolicy: 'strict',
    },
    { id: member.id, source: 'fleet' },
  )
  await writeSshConfig(ledger.machines)
}

/** The hub forgets the machine first. The relay's part is then retried until it is confirmed. */
export async function revoke(fleet: Fleet, nameOrId: string): Promise<Revocation> {
  const { ledger, keepers } = fleet
  const { id, name, relay, outdated } = await ledger.queue.run(async () => {
    const member = findMember(ledger, nameOrId)
    return { ...member, outdated: isOutdated(member), name: await expel(fleet, member) }
  })
  const keeper = keepers.of(relay)
  await settlesWithin(keeper.settle(), CONFIRMATION_MS)
  const { revoking, port } = ledger.relay(relay)
  if (!revoking.some((one) => one.id === id)) return { name, outdated, unconfirmed: undefined }
  const silence = new FleetError('fleet-relay-offline', { relay, port, detail: 'no answer' })
  return { name, outdated, unconfirmed: keeper.fault ?? faultOf(silence) }
}

/** The hub's part of a revoke. Returns the machine's name. Only from within `Ledger.queue`. */
export async function expel({ ledger, worlds }: Fleet, member: Member): Promise<string> {
  const gone = { id: member.id, name: ledger.nameOf(member) }
  // A moment to end what the hub runs there, which a machine must not be able to stretch.
  // The machine ends the rest itself, once its relay refuses it.
  await settlesWithin(worlds.close(gone.id), FAREWELL_MS)
  // Before any write, so that not even a full disk leaves the hub a way in.
  removeKey(ledger.home, gone.id)
  await ledger.change((records) => {
    records.members = records.members.filter((other) => other.id !== gone.id)
    records.relays.find((one) => one.name === member.relay)?.revoking.push(gone)
    for (const invite of records.invites) {
      if (invite.memberId !== gone.id || !isLive(invite)) continue
      Object.assign(invite, { state: 'denied', expiresAt: Date.now() })
    }
  })
  ledger.audit('revoked', gone.name)
  await forget(ledger, gone.id)
  return gone.name
}

/** Finishes what an owner that was killed had recorded but not yet done. */
export async function recover(ledger: Ledger): Promise<void> {
  const { members, relays } = ledger.records
  const listed = new Set(ledger.machines.list().map(({ id }) => id))
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget(ledger, id)
  for (const member of members) if (!listed.has(member.id)) await register(ledger, member)
  await writeSshConfig(ledger.machines)
}

async function forget({ machines }: Ledger, id: string): Promise<void> {
  if (machines.byId(id)) await machines.remove(id)
  await writeSshConfig(machines)
}

export function findMember(ledger: Ledger, nameOrId: string): Member {
  const name = parseFleetName(nameOrId)
  const member = ledger.member(nameOrId) ?? ledger.member(ledger.machines.find(name)?.id)
  if (!member) throw new FleetError('fleet-unknown-machine', { machine: name })
  return member
}
