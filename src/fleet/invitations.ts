/** The operator's side of joining: invite, then approve, deny or withdraw. */
import { randomBytes } from 'node:crypto'
import type { Fleet } from './fleet.ts'
import { joinLines, type JoinLines } from './join-scripts.ts'
import { admit } from './members.ts'
import { parseFleetName } from './names.ts'
import { createToken, hashToken, parseCode } from './pairing.ts'
import { isLive, type Member, stateOf } from './records.ts'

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

/** Returns once the line works. The token is shown this once, and stored only as a hash. */
export async function invite(fleet: Fleet, options: InviteOptions): Promise<NewInvite> {
  const { minutes = 10 } = options
  if (!(minutes > 0 && minutes <= 7 * DAY_MINUTES)) {
    throw new Error('An invitation must expire within 7 days.')
  }
  if (fleet.records.invites.filter(isLive).length >= MAX_LIVE_INVITES) {
    throw new Error(`${MAX_LIVE_INVITES} invitations are open already. Withdraw some first.`)
  }
  const name = options.name ? freeName(fleet, options.name) : undefined
  const relay = await chooseRelay(fleet, options.relay)
  const token = createToken()
  const id = randomBytes(4).toString('hex')
  const preApproved = options.preApproved === true
  const expiresAt = Date.now() + Math.round(minutes * MINUTE_MS)
  await fleet.change((records) => {
    const forgetBefore = Date.now() - DAY_MINUTES * MINUTE_MS
    const tokenHash = hashToken(token)
    records.invites = records.invites.filter((earlier) => earlier.expiresAt > forgetBefore)
    records.invites.push({ id, tokenHash, relay, name, preApproved, state: 'open', expiresAt })
  })
  try {
    await fleet.keeper(relay).settle()
  } catch (error) {
    await fleet.changeInvite(id, { state: 'cancelled', expiresAt: 0 })
    throw error
  }
  fleet.audit(preApproved ? 'invited-pre-approved' : 'invited', name ? `${id} (${name})` : id)
  return { id, relay, expiresAt, preApproved, lines: joinLines(fleet.offer(relay, token)) }
}

/** The code is never shown on the hub: knowing it proves sight of the machine's own screen. */
export function approve(fleet: Fleet, typedCode: string, typedName?: string): Promise<Member> {
  const code = parseCode(typedCode)
  return fleet.queue.run(() => {
    const match = fleet.records.invites.find(({ request }) => request?.code === code)
    if (match && stateOf(match) === 'pending') {
      return admit(fleet, match, typedName ? freeName(fleet, typedName) : undefined)
    }
    if (match) throw new Error(`That request is not waiting any more (${stateOf(match)}).`)
    if (!fleet.records.invites.some((one) => stateOf(one) === 'pending')) {
      throw new Error('No machine is waiting for approval.')
    }
    fleet.audit('wrong-code', '')
    throw new Error(
      'No request has that code. If you typed it right, the waiting request is a stranger’s: deny it.',
    )
  })
}

/** Withdraws an open invitation, or denies the request made under it. */
export function deny(fleet: Fleet, id: string): Promise<'cancelled' | 'denied'> {
  return fleet.queue.run(async () => {
    const state = stateOf(fleet.invite(id))
    if (state !== 'open' && state !== 'pending') {
      throw new Error(`Invitation ${id} is not open any more (${state}).`)
    }
    const ending = state === 'open' ? 'cancelled' : 'denied'
    await endInvite(fleet, id, ending)
    return ending
  })
}

export async function endInvite(
  fleet: Fleet,
  id: string,
  state: 'joined' | 'denied' | 'cancelled',
): Promise<void> {
  const { request, memberId = '' } = fleet.invite(id)
  const claimed = request && `${request.user}@${request.hostname}`
  fleet.audit(state, fleet.machines.byId(memberId)?.name ?? claimed ?? id)
  await fleet.changeInvite(id, { state, expiresAt: Date.now() })
}

function freeName(fleet: Fleet, typed: string): string {
  const name = parseFleetName(typed)
  if (fleet.machines.find(name)) throw new Error(`There is already a machine named ${name}.`)
  return name
}

/** The one with the fewest machines and open invitations, of those that answer. */
async function chooseRelay(fleet: Fleet, wanted: string | undefined): Promise<string> {
  const { relays, members, invites } = fleet.records
  const load = [...members, ...invites.filter((one) => isLive(one) && !one.memberId)]
  const loadOf = (name: string): number => load.filter(({ relay }) => relay === name).length
  const names = (wanted ? [fleet.relay(wanted)] : relays).map(({ name }) => name)
  let problem: unknown = new Error('There is no relay yet. Add one: farhand relay add root@my-vps')
  for (const name of names.sort((one, other) => loadOf(one) - loadOf(other))) {
    try {
      await fleet.keeper(name).link.connect()
      return name
    } catch (error) {
      problem = error
    }
  }
  throw problem
}
