/** The hub's side of the talk with a joining machine. */
import { randomBytes } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { publicKeyPin } from './certificate.ts'
import type { Fleet } from './fleet.ts'
import { endInvite } from './invitations.ts'
import { posixScript, windowsScript } from './join-scripts.ts'
import { admit } from './members.ts'
import { hashToken, pairingCode, parseIdentity, Refusal } from './pairing.ts'
import { type Identity, type Invite, type Member, PATIENCE_MS, stateOf } from './records.ts'

const REQUESTS_A_MINUTE = 120
const LONG_POLL_MS = 20_000
const FIRST_CONTACT_MS = 30_000

const USED = 'This invitation was already used. If not by you, deny or revoke that machine.'
const ENDINGS: Record<string, string> = {
  expired: 'This invitation has expired. Make a new one on the hub.',
  cancelled: 'This invitation was withdrawn on the hub.',
  denied: 'The request to join was denied on the hub.',
}

/** In the order that a machine asks. Each method throws a Refusal or gives the text to send. */
export class Desk {
  readonly #fleet: Fleet
  readonly #reuseLogged = new Set<string>()
  #rate = { minute: 0, counts: new Map<string, number>() }

  constructor(fleet: Fleet) {
    this.#fleet = fleet
  }

  get isClosing(): boolean {
    return this.#fleet.closing.aborted
  }

  script(token: string, platform: 'posix' | 'windows'): string {
    const invite = this.#find(token)
    if (invite.state !== 'open') this.#refuseReuse(invite)
    const offer = this.#fleet.offer(invite.relay, token)
    return platform === 'windows' ? windowsScript(offer) : posixScript(offer)
  }

  /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
  enrol(token: string, form: URLSearchParams): Promise<string> {
    const fleet = this.#fleet
    const { id } = this.#find(token)
    const identity = parseIdentity(form)
    return fleet.queue.run(async () => {
      const invite = refuseIfEnded(fleet.invite(id))
      if (invite.state === 'open') await this.#file(invite, token, identity, form.get('earlierKey'))
      // The same machine may ask again, for an answer that it lost.
      else if (invite.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite)
      const filed = fleet.invite(id)
      if (filed.preApproved && filed.state === 'pending') await admit(fleet, filed)
      return this.#receipt(fleet.invite(id))
    })
  }

  async wait(token: string, form: URLSearchParams, gone: AbortSignal): Promise<string> {
    const fleet = this.#fleet
    const { id } = this.#ownInvite(token, form)
    // Not before the relay knows the key: a refused login makes a machine stay away for minutes.
    const admitted = (): Member | undefined => {
      const member = this.#memberOf(refuseIfEnded(fleet.invite(id)))
      return member && fleet.keeper(member.relay).knows(member.id) ? member : undefined
    }
    const member = await fleet.until(admitted, LONG_POLL_MS, gone)
    if (!member) return 'waiting'
    const { address, port, hostKey } = fleet.relay(member.relay)
    const name = fleet.nameOf(member)
    return ['approved', name, member.slot, address, port, hostKey, member.loginKey].join(' ')
  }

  /** Lets the machine say truthfully whether the hub reaches it. */
  async confirm(token: string, form: URLSearchParams): Promise<string> {
    const fleet = this.#fleet
    const invite = this.#ownInvite(token, form)
    const member = this.#memberOf(invite)
    if (!member) throw new Refusal(409, 'This machine is not approved yet.')
    const deadline = Date.now() + FIRST_CONTACT_MS
    let online = await fleet.status.probe(member)
    for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
      await delay(pauseMs, undefined, { signal: fleet.closing })
      online = await fleet.status.probe(member)
    }
    await fleet.status.saveSightings()
    if (fleet.invite(invite.id).state === 'approved') await endInvite(fleet, invite.id, 'joined')
    return online ? 'online' : 'offline'
  }

  async #file(invite: Invite, token: string, who: Identity, earlierKey: string | null) {
    const fleet = this.#fleet
    if (fleet.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
      throw new Refusal(409, 'Another machine has this key.')
    }
    // Naming a member's key gains nothing: its keys stay as they are, and only public ones go back.
    const earlier = fleet.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey)
    const nonce = randomBytes(16).toString('hex')
    const code = pairingCode(publicKeyPin(fleet.hub.tls.cert), token, who, nonce)
    await fleet.changeInvite(invite.id, {
      request: { ...who, nonce, code },
      expiresAt: Date.now() + PATIENCE_MS,
      ...(earlier ? { state: 'approved', memberId: earlier.id } : { state: 'pending' }),
    })
    fleet.audit('requested', `${who.user}@${who.hostname}`)
  }

  #find(token: string): Invite {
    const hash = hashToken(token)
    const invite = this.#fleet.records.invites.find(({ tokenHash }) => tokenHash === hash)
    // Strangers share one allowance, so they cannot use up that of an invited machine.
    this.#count(invite?.id ?? 'unknown')
    if (!invite) throw new Refusal(404, 'The hub does not know this invitation. Copy it whole.')
    return refuseIfEnded(invite)
  }

  #ownInvite(token: string, form: URLSearchParams): Invite {
    const invite = this.#find(token)
    if (invite.request?.tunnelKey === form.get('tunnelKey')) return invite
    throw new Refusal(403, 'This machine has no request under this invitation.')
  }

  #memberOf(invite: Invite): Member | undefined {
    return this.#fleet.records.members.find(({ id }) => id === invite.memberId)
  }

  #receipt(invite: Invite): string {
    const member = this.#memberOf(invite)
    if (member && member.tunnelKey !== invite.request?.tunnelKey) return 'known'
    return member ? 'approved' : `pending ${invite.request?.nonce}`
  }

  #refuseReuse(invite: Invite): never {
    if (!this.#reuseLogged.has(invite.id)) this.#fleet.audit('reuse-refused', invite.id)
    this.#reuseLogged.add(invite.id)
    throw new Refusal(410, USED)
  }

  #count(caller: string): void {
    const minute = Math.floor(Date.now() / 60_000)
    if (minute !== this.#rate.minute) this.#rate = { minute, counts: new Map() }
    const count = (this.#rate.counts.get(caller) ?? 0) + 1
    this.#rate.counts.set(caller, count)
    if (count > REQUESTS_A_MINUTE) throw new Refusal(429, 'Too many requests. Wait a minute.')
  }
}

function refuseIfEnded(invite: Invite): Invite {
  const ending = ENDINGS[stateOf(invite)]
  if (ending) throw new Refusal(410, ending)
  return invite
}
