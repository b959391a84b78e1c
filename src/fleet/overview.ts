/** Fleet as the page and the command line show it: no token, key or pairing code. */
import type { Fault } from '../coded-error.ts'
import type { Fleet } from './fleet.ts'
import { REMEMBERED_MS } from './invitations.ts'
import { type Invite, type InviteState, isLive, isOutdated, stateOf } from './records.ts'
import type { Member, Relay } from './records.ts'

export interface RelayView {
  name: string
  address: string
  port: number
  joinPort: number
  boot: string
  machines: number
  /** Its invitations that somebody may still act on, requests included. */
  invitations: number
  /** Undefined unless it was probed a moment ago. */
  online: boolean | undefined
  /** Why no machine can join through it now. */
  fault: Fault | undefined
  outdated: boolean
  revoking: string[]
}

export interface MachineView {
  id: string
  name: string
  relay: string
  user: string
  hostname: string
  os: string
  /** Undefined unless it was probed a moment ago. */
  online: boolean | undefined
  roundTripMs: number | undefined
  lastSeen: number | undefined
  duplicate: boolean
  /** It knows only its relay's old key, and needs a new invitation. */
  stranded: boolean
  outdated: boolean
}

export interface InviteView {
  id: string
  state: InviteState
  relay: string
  name: string | undefined
  preApproved: boolean
  expiresAt: number
  request: { user: string; hostname: string; os: string } | undefined
  /** The machine behind the request has stopped waiting. */
  abandoned: boolean
}

export interface Overview {
  relays: RelayView[]
  machines: MachineView[]
  invites: InviteView[]
  requests: InviteView[]
  /** Those of the last day that let nobody in. */
  expired: InviteView[]
}

export function overview(fleet: Fleet): Overview {
  const { records, machines } = fleet.ledger
  const names = new Map(machines.list().map(({ id, name }) => [id, name]))
  const invites = records.invites
    .filter(({ memberId, expiresAt }) => !memberId && expiresAt > Date.now() - REMEMBERED_MS)
    .map((invite) => viewInvite(fleet, invite))
  return {
    relays: records.relays.map((relay) => viewRelay(fleet, relay)),
    machines: records.members
      .map((member) => viewMachine(fleet, member, names.get(member.id) ?? member.firstName))
      .sort((one, other) => one.name.localeCompare(other.name, 'en', { numeric: true })),
    invites: invites.filter(({ state }) => state === 'open'),
    requests: invites.filter(({ state }) => state === 'pending'),
    expired: invites.filter(({ state }) => state === 'expired'),
  }
}

function viewRelay({ ledger, keepers, status }: Fleet, relay: Relay): RelayView {
  const { name, address, port, joinPort, boot, revoking } = relay
  const check = status.relays.get(name)
  const blocked = status.joinPorts.get(name)?.fault
  return {
    name,
    address,
    port,
    joinPort,
    boot,
    machines: ledger.membersOn(name).length,
    invitations: ledger.records.invites.filter((one) => one.relay === name && isLive(one)).length,
    online: check && status.isFresh(check.at) ? check.fault === undefined : undefined,
    fault:
      check?.fault ??
      keepers.of(name).fault ??
      (blocked?.code === 'fleet-join-port-blocked' ? blocked : undefined),
    outdated: isOutdated(relay),
    revoking: revoking.map((machine) => machine.name),
  }
}

export function viewInvite({ ledger, waitingRoom }: Fleet, invite: Invite): InviteView {
  const { id, relay, preApproved, expiresAt, request, memberId } = invite
  const member = ledger.member(memberId)
  const state = stateOf(invite)
  return {
    id,
    relay,
    preApproved,
    expiresAt,
    state,
    name: member ? ledger.nameOf(member) : invite.name,
    request: request && { user: request.user, hostname: request.hostname, os: request.os },
    abandoned: state === 'pending' && waitingRoom.presenceOf(id) === 'gone',
  }
}

export function viewMachine({ status }: Fleet, member: Member, name: string): MachineView {
  const { id, relay, user, hostname, os } = member
  const { roundTripMs, at = 0 } = status.sightings.get(id) ?? {}
  const online = status.isFresh(at) ? roundTripMs !== undefined : undefined
  return {
    id,
    name,
    relay,
    user,
    hostname,
    os,
    online,
    roundTripMs: online ? roundTripMs && Math.round(roundTripMs * 10) / 10 : undefined,
    lastSeen: roundTripMs === undefined ? member.lastSeen : at,
    duplicate: status.duplicates.get(relay)?.has(id) === true,
    stranded: member.stranded === true,
    outdated: isOutdated(member),
  }
}
