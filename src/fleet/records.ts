/** What Fleet stores, in `fleet/records.json`. Only the owner process writes it. */
import { join } from 'node:path'
import { isMachineId } from '../machines/identity.ts'
import type { Shape } from '../machines/shape.ts'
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
  /** The `SCRIPTS_EDITION` that it runs. */
  edition?: number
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

const LIVE_STATES = ['open', 'pending', 'approved'] as const
const ENDINGS = ['joined', 'denied', 'cancelled', 'expired'] as const

export type Ending = (typeof ENDINGS)[number]
export type InviteState = (typeof LIVE_STATES)[number] | Ending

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
  /** The machine that it let in, or the only one that may use it. */
  memberId?: string | undefined
}

export interface Member extends Identity {
  id: string
  /** Its name when approved. The registry has the present one. */
  firstName: string
  relay: string
  slot: number
  loginKey: string
  lastSeen?: number
  /** The `SCRIPTS_EDITION` that it runs. */
  edition?: number
  /** Its relay has had a new key since it last joined. */
  stranded?: true | undefined
}

export interface Records {
  hub?: { id: string; publicKey: string; tls: TlsIdentity }
  relays: Relay[]
  invites: Invite[]
  members: Member[]
}

const IDENTITY_SHAPE = {
  tunnelKey: 'string',
  hostKey: 'string',
  user: 'string',
  hostname: 'string',
  os: 'string',
} satisfies Shape

const SHAPE: Shape = {
  'hub?': { id: 'string', publicKey: 'string', tls: { key: 'string', cert: 'string' } },
  relays: [
    {
      name: 'string',
      login: 'string',
      sshArgs: ['string'],
      address: 'string',
      port: 'number',
      joinPort: 'number',
      hostKey: 'string',
      boot: 'string',
      'shortUrl?': 'string',
      'edition?': 'number',
      lastSlot: 'number',
      revoking: [{ id: isMachineId, name: 'string' }],
    },
  ],
  invites: [
    {
      id: 'string',
      tokenHash: 'string',
      relay: 'string',
      'name?': 'string',
      preApproved: 'boolean',
      state: new RegExp(`^(${[...LIVE_STATES, ...ENDINGS].join('|')})$`),
      expiresAt: 'number',
      'request?': { ...IDENTITY_SHAPE, nonce: 'string', code: 'string' },
      'memberId?': isMachineId,
    },
  ],
  members: [
    {
      ...IDENTITY_SHAPE,
      id: isMachineId,
      firstName: 'string',
      relay: 'string',
      slot: 'number',
      loginKey: 'string',
      'lastSeen?': 'number',
      'edition?': 'number',
      'stranded?': 'boolean',
    },
  ],
}

/** How long a request waits for a person, and an approval for its machine. */
export const PATIENCE_MS = 30 * 60_000

/** Raise this with each change under relay/ that `farhand update` should bring to old installs. */
export const SCRIPTS_EDITION = 2

export function isOutdated({ edition = 1 }: Relay | Member): boolean {
  return edition < SCRIPTS_EDITION
}

export function fleetPath(home: string, ...names: string[]): string {
  return join(home, 'fleet', ...names)
}

export function recordsFile(home: string): StateFile<Records> {
  return new StateFile<Records>(fleetPath(home, 'records.json'), {
    version: 1,
    shape: SHAPE,
    empty: () => ({ relays: [], invites: [], members: [] }),
  })
}

/** Whether somebody may still act on it. */
export function isLive(invite: Invite): boolean {
  return LIVE_STATES.some((state) => state === invite.state) && Date.now() < invite.expiresAt
}

export function stateOf(invite: Invite): InviteState {
  const ended = ENDINGS.some((state) => state === invite.state)
  return ended || isLive(invite) ? invite.state : 'expired'
}
