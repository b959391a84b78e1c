/** The operator's side of joining: invite, then approve, deny or withdraw. */
import { randomBytes } from 'node:crypto'
import { errorOf, type Fault } from '../coded-error.ts'
import { FleetError } from './errors.ts'
import type { Fleet } from './fleet.ts'
import { joinLines, type JoinLines } from './join-scripts.ts'
import type { Ledger } from './ledger.ts'
import { admit } from './members.ts'
import { parseFleetName } from './names.ts'
import { createToken, hashToken, parseCode } from './pairing.ts'
import { type Ending, type Invite, isLive, type Member, stateOf } from './records.ts'

export interface InviteOptions {
  name?: string | undefined
  relay?: string | undefined
  minutes?: number | undefined
  preApproved?: boolean | undefined
}

export interface NewInvite {
  id: string
  relay: string
  expiresAt: number
  preApproved: boolean
  lines: JoinLines
}

const MINUTE_MS = 60_000
const DAY_MINUTES = 24 * 60
const MAX_LIVE_INVITES = 500
/** An invitation that has ended is kept this long. */
export const REMEMBERED_MS = DAY_MINUTES * MINUTE_MS

/**
 * Returns once the line works. The token is shown this once, and stored only as a hash.
 * With `memberId`, the line works for that machine alone.
 */
export async function invite(
  fleet: Fleet,
  options: InviteOptions,
  memberId?: string,
): Promise<NewInvite> {
  const { ledger, keepers } = fleet
  const { minutes = 10 } = options
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) throw new FleetError('fleet-bad-expiry')
  if (ledger.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new FleetError('fleet-too-many-invitations', { count: MAX_LIVE_INVITES })
  }
  const name = options.name ? freeName(ledger, options.name) : undefined
  const relay = await chooseRelay(fleet, options.relay)
  const token = createToken()
  const id = randomBytes(4).toString('hex')
  const preApproved = options.preApproved === true
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS)
  const made = { id, relay, expiresAt, preApproved }
  await ledger.change((records) => {
    records.invites = records.invites.filter((one) => one.expiresAt > Date.now() - REMEMBERED_MS)
    records.invites.push({ ...made, tokenHash: hashToken(token), name, memberId, state: 'open' })
  })
  try {
    await keepers.of(relay).settle()
  } catch (error) {
    await ledger.changeInvite(id, { state: 'cancelled', expiresAt: 0 })
    throw error
  }
  ledger.audit(preApproved ? 'invited-pre-approved' : 'invited', subjectOf(ledger, id))
  return { ...made, lines: joinLines(ledger.offer(relay, token)) }
}

/** The code is never shown on the hub: knowing it proves sight of the machine's own screen. */
export async function approve(
  { ledger, keepers, waitingRoom }: Fleet,
  typedCode: string,
  typedName?: string,
): Promise<Member> {
  const code = parseCode(typedCode)
  const { id, relay } = requestWith(ledger, code)
  keepers.of(relay).nudge()
  await ledger.until(() => waitingRoom.presenceOf(id) !== 'unsure', MINUTE_MS)
  return ledger.queue.run(() => {
    const pending = requestWith(ledger, code)
    if (waitingRoom.presenceOf(id) === 'gone') {
      throw new FleetError('fleet-request-abandoned', { machine: subjectOf(ledger, id) })
    }
    return admit(ledger, pending, typedName ? freeName(ledger, typedName) : undefined)
  })
}

/** Withdraws an open invitation, or denies the request made under it. */
export function deny(ledger: Ledger, id: string): Promise<'cancelled' | 'denied'> {
  return ledger.queue.run(async () => {
    const state = stateOf(ledger.invite(id))
    if (state !== 'open' && state !== 'pending') {
      throw new FleetError('fleet-invitation-ended', { id, state })
    }
    const ending = state === 'open' ? 'cancelled' : 'denied'
    await endInvite(ledger, id, ending)
    return ending
  })
}

/** Takes an invitation that has ended off the page. */
export function dismiss(ledger: Ledger, id: string): Promise<void> {
  return ledger.change((records) => {
    records.invites = records.invites.filter((one) => one.id !== id || isLive(one))
  })
}

/** Records the end of each invitation whose time has run out, also while no owner was running. */
export function expire(ledger: Ledger): Promise<void> {
  return ledger.queue.run(async () => {
    for (const { id, expiresAt } of ledger.records.invites.filter(isOverdue)) {
      await endInvite(ledger, id, 'expired', expiresAt)
    }
  })
}

export async function endInvite(
  ledger: Ledger,
  id: string,
  state: Ending,
  at = Date.now(),
): Promise<void> {
  await ledger.changeInvite(id, { state, expiresAt: at })
  ledger.audit(state, subjectOf(ledger, id), at)
}

function isOverdue(one: Invite): boolean {
  return stateOf(one) !== one.state
}

/** The best name that there is for an invitation, so far. */
function subjectOf(ledger: Ledger, id: string): string {
  const { name, request, memberId } = ledger.invite(id)
  const member = ledger.member(memberId)
  if (member) return ledger.nameOf(member)
  if (request) return `${request.user}@${request.hostname}`
  return name ? `${id} (${name})` : id
}

function requestWith(ledger: Ledger, code: string): Invite {
  const { invites } = ledger.records
  const match = invites.find(({ request }) => request?.code === code)
  if (match && stateOf(match) === 'pending') return match
  if (match) throw new FleetError('fleet-request-ended', { state: stateOf(match) })
  if (!invites.some((one) => stateOf(one) === 'pending')) throw new FleetError('fleet-no-request')
  ledger.audit('wrong-code', '')
  throw new FleetError('fleet-wrong-code')
}

function freeName(ledger: Ledger, typed: string): string {
  const name = parseFleetName(typed)
  if (ledger.machines.find(name)) throw new FleetError('fleet-name-taken', { machine: name })
  return name
}

/** The one with the fewest machines and open invitations, of those that a machine can reach. */
async function chooseRelay({ ledger, status }: Fleet, wanted: string | undefined): Promise<string> {
  const { relays, members, invites } = ledger.records
  const load = [...members, ...invites.filter((one) => isLive(one) && !one.memberId)]
  // One that failed last time comes last, since asking it again can be slow.
  const rank = (name: string): number =>
    load.filter(({ relay }) => relay === name).length +
    (status.joinPorts.get(name)?.fault ? load.length + 1 : 0)
  const names = (wanted ? [ledger.relay(wanted)] : relays).map(({ name }) => name)
  let fault: Fault = new FleetError('fleet-no-relay')
  for (const name of names.sort((one, other) => rank(one) - rank(other))) {
    const found = await status.checkRelay(name)
    if (!found) return name
    fault = found
  }
  throw errorOf(fault)
}
