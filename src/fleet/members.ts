/** Approved machines: their rows in the registry, their slots, and their removal. */
import { settlesWithin } from '../link/waiting.ts'
import { randomMachineId } from '../machines/identity.ts'
import type { Fleet } from './fleet.ts'
import { createKey, removeKey } from './keys.ts'
import { nameAfter, parseFleetName } from './names.ts'
import { type Invite, isLive, type Member, PATIENCE_MS } from './records.ts'
import { machineAlias, sshConfigPath, writeSshConfig } from './ssh-config.ts'

export interface Revocation {
  name: string
  /** False while the relay has yet to cut the tunnel. The hub's key is gone either way. */
  confirmed: boolean
  problem?: string
}

/** Above Linux's range for outgoing connections, where services rarely listen. */
const FIRST_SLOT = 61_000
const SLOT_COUNT = 65_536 - FIRST_SLOT
const FAREWELL_MS = 200
const CONFIRMATION_MS = 8000

/** Makes a member of the machine behind a request. Only from within `Fleet.queue`. */
export async function admit(fleet: Fleet, pending: Invite, chosenName?: string): Promise<Member> {
  if (!pending.request) throw new Error('That invitation has no request.')
  const { code: _code, nonce: _nonce, ...identity } = pending.request
  if (fleet.records.members.some(({ tunnelKey }) => tunnelKey === identity.tunnelKey)) {
    throw new Error('Another machine has the key in that request. Deny it.')
  }
  const id = randomMachineId()
  const slot = freeSlot(fleet, pending.relay)
  const loginKey = await createKey(fleet.home, id)
  const firstName = availableName(fleet, chosenName ?? pending.name, identity.hostname)
  const member: Member = { ...identity, id, firstName, relay: pending.relay, slot, loginKey }
  await fleet.change(({ members, relays, invites }) => {
    members.push(member)
    for (const relay of relays) if (relay.name === member.relay) relay.lastSlot = slot
    const approval = { state: 'approved', memberId: id, expiresAt: Date.now() + PATIENCE_MS }
    for (const one of invites) if (one.id === pending.id) Object.assign(one, approval)
  })
  await register(fleet, member)
  fleet.audit('approved', `${firstName} (${identity.user}@${identity.hostname})`)
  return member
}

function availableName(fleet: Fleet, wanted: string | undefined, hostname = ''): string {
  const isTaken = (name: string): boolean => fleet.machines.find(name) !== undefined
  return wanted && !isTaken(wanted) ? wanted : nameAfter(wanted ?? hostname, isTaken)
}

/** Goes round, so that a revoked machine's slot is the last to be given out again. */
function freeSlot(fleet: Fleet, relay: string): number {
  const here = fleet.records.members.filter((member) => member.relay === relay)
  const taken = new Set(here.map(({ slot }) => slot))
  const next = Math.max(0, fleet.relay(relay).lastSlot + 1 - FIRST_SLOT)
  for (let step = 0; step < SLOT_COUNT; step++) {
    const slot = FIRST_SLOT + ((next + step) % SLOT_COUNT)
    if (!taken.has(slot)) return slot
  }
  throw new Error(`Relay ${relay} is full. Add another: farhand relay add`)
}

async function register(fleet: Fleet, member: Member): Promise<void> {
  await fleet.machines.add(
    availableName(fleet, member.firstName),
    {
      login: machineAlias(member.id),
      sshArgs: ['-F', sshConfigPath(fleet.home)],
      hostKeyPolicy: 'strict',
    },
    { id: member.id, source: 'fleet' },
  )
  await writeSshConfig(fleet.machines)
}

/** The hub forgets the machine first. The relay's part is then retried until it is confirmed. */
export async function revoke(fleet: Fleet, typedName: string): Promise<Revocation> {
  const { id, name, relay } = await fleet.queue.run(async () => {
    const member = findMember(fleet, typedName)
    const gone = { id: member.id, name: fleet.nameOf(member) }
    // A moment to end what the hub runs there, which a machine must not be able to stretch.
    await settlesWithin(fleet.worlds.close(gone.id), FAREWELL_MS)
    // Before any write, so that not even a full disk leaves the hub a way in.
    removeKey(fleet.home, gone.id)
    await fleet.change((records) => {
      records.members = records.members.filter((other) => other.id !== gone.id)
      records.relays.find((one) => one.name === member.relay)?.revoking.push(gone)
      for (const invite of records.invites) {
        if (invite.memberId !== gone.id || !isLive(invite)) continue
        Object.assign(invite, { state: 'denied', expiresAt: Date.now() })
      }
    })
    fleet.audit('revoked', gone.name)
    await forget(fleet, gone.id)
    return { ...gone, relay: member.relay }
  })
  const keeper = fleet.keeper(relay)
  await settlesWithin(keeper.settle(), CONFIRMATION_MS)
  if (!fleet.relay(relay).revoking.some((one) => one.id === id)) return { name, confirmed: true }
  return { name, confirmed: false, problem: keeper.problem ?? `Relay ${relay} does not answer.` }
}

/** Finishes what an owner that was killed had recorded but not yet done. */
export async function recover(fleet: Fleet): Promise<void> {
  const { members, relays } = fleet.records
  const listed = new Set(fleet.machines.list().map(({ id }) => id))
  for (const { id } of relays.flatMap(({ revoking }) => revoking)) await forget(fleet, id)
  for (const member of members) if (!listed.has(member.id)) await register(fleet, member)
  await writeSshConfig(fleet.machines)
}

async function forget(fleet: Fleet, id: string): Promise<void> {
  const row = fleet.machines.byId(id)
  if (row) await fleet.machines.remove(row.name)
  await writeSshConfig(fleet.machines)
}

function findMember(fleet: Fleet, typedName: string): Member {
  const name = parseFleetName(typedName)
  const id = fleet.machines.find(name)?.id
  const member = fleet.records.members.find((one) => one.id === id)
  if (!member) throw new Error(`No enrolled machine is named ${name}. See: farhand list`)
  return member
}
