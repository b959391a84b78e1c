/** Fleet as the panel and the command line show it: no token, key or pairing code. */
import type { Fleet } from './fleet.ts'
import { type Invite, type InviteState, isLive, type Member, stateOf } from './records.ts'

export interface RelayView {
  name: string
  address: string
  port: number
  joinPort: number
  boot: string
  machines: number
  /** Undefined until it has been probed. */
  online: boolean | undefined
  problem: string | undefined
  revoking: string[]
}

export interface MachineView {
  id: string
  name: string
  relay: string
  user: string
  hostname: string
  os: string
  /** Undefined until it has been probed. */
  online: boolean | undefined
  roundTripMs: number | undefined
  lastSeen: number | undefined
  duplicate: boolean
}

export interface InviteView {
  id: string
  state: InviteState | 'expired'
  relay: string
  name: string | undefined
  preApproved: boolean
  expiresAt: number
  request: { user: string; hostname: string; os: string } | undefined
}

export interface Overview {
  relays: RelayView[]
  machines: MachineView[]
  invites: InviteView[]
  requests: InviteView[]
}

export function overview(fleet: Fleet): Overview {
  const { relays, members, invites } = fleet.records
  const names = new Map(fleet.machines.list().map(({ id, name }) => [id, name]))
  const live = invites.filter(isLive).map((invite) => viewInvite(fleet, invite))
  return {
    relays: relays.map(({ name, address, port, joinPort, boot, revoking }) => {
      const health = fleet.status.relays.get(name)
      return {
        name,
        address,
        port,
        joinPort,
        boot,
        machines: members.filter(({ relay }) => relay === name).length,
        online: health && health.problem === undefined,
        problem: health?.problem ?? fleet.keeper(name).problem,
        revoking: revoking.map((machine) => machine.name),
      }
    }),
    machines: members
      .map((member) => viewMachine(fleet, member, names.get(member.id) ?? member.firstName))
      .sort((one, other) => (one.name < other.name ? -1 : 1)),
    invites: live.filter(({ state }) => state === 'open'),
    requests: live.filter(({ state }) => state === 'pending'),
  }
}

export function viewInvite(fleet: Fleet, invite: Invite): InviteView {
  const { id, relay, preApproved, expiresAt, request, memberId } = invite
  const member = fleet.records.members.find((one) => one.id === memberId)
  return {
    id,
    relay,
    preApproved,
    expiresAt,
    state: stateOf(invite),
    name: member ? fleet.nameOf(member) : invite.name,
    request: request && { user: request.user, hostname: request.hostname, os: request.os },
  }
}

export function viewMachine(fleet: Fleet, member: Member, name: string): MachineView {
  const { id, relay, user, hostname, os } = member
  const sighting = fleet.status.sightings.get(id)
  const roundTripMs = sighting?.roundTripMs
  return {
    id,
    name,
    relay,
    user,
    hostname,
    os,
    online: sighting && roundTripMs !== undefined,
    roundTripMs: roundTripMs && Math.round(roundTripMs * 10) / 10,
    lastSeen: roundTripMs === undefined ? member.lastSeen : sighting?.at,
    duplicate: fleet.status.relays.get(relay)?.duplicates.has(id) === true,
  }
}
