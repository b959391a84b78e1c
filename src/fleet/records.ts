/** What Fleet stores, in `fleet/records.json`. Only the owner process writes it. */
import { join } from 'node:path'
import { StateFile } from '../machines/state.ts'
import type { TlsIdentity } from './certificate.ts'

export interface Relay {
  name: string
  /** How its administrator logs in. Used only to set it up and to remove it. */
  login: string
  sshArgs: string[]
  /** Where the hub and the machines find it. */
  address: string
  port: number
  joinPort: number
  hostKey: string
  /** What starts it after a reboot: systemd, openrc, cron or none. */
  boot: string
  shortUrl?: string | undefined
  lastSlot: number
  /** Machines that are gone from the hub, until the relay confirms that it has cut them off. */
  revoking: { id: string; name: string }[]
}

/** What a machine says of itself. */
export interface Identity {
  tunnelKey: string
  hostKey: string
  user: string
  hostname: string
  os: string
}

export interface JoinRequest extends Identity {
  nonce: string
  code: string
}

export type InviteState = 'open' | 'pending' | 'approved' | 'joined' | 'denied' | 'cancelled'

export interface Invite {
  id: string
  tokenHash: string
  relay: string
  name?: string | undefined
  preApproved: boolean
  state: InviteState
  /** The deadline of the present state, or when the invitation ended. */
  expiresAt: number
  request?: JoinRequest
  memberId?: string
}

export interface Member extends Identity {
  id: string
  /** Its name when approved. The registry has the present one. */
  firstName: string
  relay: string
  slot: number
  loginKey: string
  lastSeen?: number
}

export interface Records {
  hub?: { id: string; publicKey: string; tls: TlsIdentity }
  relays: Relay[]
  invites: Invite[]
  members: Member[]
}

/** How long a request waits for a person, and an approval for its machine. */
export const PATIENCE_MS = 30 * 60_000

export function fleetPath(home: string, ...names: string[]): string {
  return join(home, 'fleet', ...names)
}

export function recordsFile(home: string): StateFile<Records> {
  return new StateFile<Records>(fleetPath(home, 'records.json'), {
    version: 1,
    empty: () => ({ relays: [], invites: [], members: [] }),
  })
}

/** Whether somebody may still act on it. */
export function isLive(invite: Invite): boolean {
  return ['open', 'pending', 'approved'].includes(invite.state) && Date.now() < invite.expiresAt
}

export function stateOf(invite: Invite): InviteState | 'expired' {
  const ended = ['joined', 'denied', 'cancelled'].includes(invite.state)
  return ended || isLive(invite) ? invite.state : 'expired'
}
