// What the Fleet page can ask of the hub. The browser’s bundle includes this, so no Node code.
import type { Fault } from '../../../coded-error.ts'
import type { AuditEntry } from '../../../fleet/audit.ts'
import type { NewInvite } from '../../../fleet/invitations.ts'
import type { Revocation } from '../../../fleet/members.ts'
import type { Overview } from '../../../fleet/overview.ts'
import type { Revised } from '../protocol.ts'

export const FLEET_PATH = '/fleet'

export interface FleetState extends Overview {
  audit: AuditEntry[]
  /** Whether the user's own ssh_config includes Fleet's. */
  included: boolean
}

/** As typed. An empty field keeps what the relay had, or gets its default. */
export interface RelayDraft {
  destination: string
  name: string
  address: string
  port: string
  joinPort: string
  replace: boolean
}

export interface RelayResult {
  name: string
  warnings: Fault[]
}

export interface FleetApi {
  watchFleet(input: { seen: string }): Revised<FleetState>
  addRelay(input: RelayDraft): RelayResult
  repairRelay(input: { name: string }): RelayResult
  /** To forget one is to leave its server alone, and to revoke its machines. */
  removeRelay(input: { name: string; forget: boolean }): void
  invite(input: { name: string; relay: string; minutes: number; preApproved: boolean }): NewInvite
  approve(input: { code: string; name: string }): { name: string; inviteId: string }
  /** Whether the machine that was approved has come online. */
  awaitJoin(input: { inviteId: string }): boolean
  deny(input: { id: string }): 'cancelled' | 'denied'
  dismissInvite(input: { id: string }): void
  revoke(input: { id: string }): Revocation
  updateMachine(input: { id: string }): void
  includeInSsh(input: { included: boolean }): void
}
