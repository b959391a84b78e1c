/** The hub's side of the talk with a joining machine. */
import { randomBytes } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { HttpError } from '../http-error.ts'
import { publicKeyPin } from './certificate.ts'
import type { Fleet } from './fleet.ts'
import { endInvite } from './invitations.ts'
import { posixScript, windowsScript } from './join-scripts.ts'
import type { Ledger } from './ledger.ts'
import { admit } from './members.ts'
import { hashToken, pairingCode, parseIdentity } from './pairing.ts'
import { PATIENCE_MS, SCRIPTS_EDITION, stateOf } from './records.ts'
import type { Identity, Invite, Member } from './records.ts'

const REQUESTS_A_MINUTE = 120
const LONG_POLL_MS = 20_000
const FIRST_CONTACT_MS = 30_000

const USED = 'This invitation was already used. If not by you, deny or revoke that machine.'
const NOT_THAT_MACHINE =
  'Its keys are not under this account’s home. Run a new invitation there, as when it joined.'
const ENDINGS: Record<string, string> = {
  expired: 'This invitation has expired. Make a new one on the hub.',
  cancelled: 'This invitation was withdrawn on the hub.',
  denied: 'The request to join was denied on the hub.',
}

/** In the order that a machine asks. Each method throws an HttpError or gives the text to send. */
export class Desk {
  readonly #fleet: Fleet
  readonly #ledger: Ledger
  readonly #reuseLogged = new Set<string>()
  #rate = { minute: 0, counts: new Map<string, number>() }

  constructor(fleet: Fleet) {
    this.#fleet = fleet
    this.#ledger = fleet.ledger
  }

  get isClosing(): boolean {
    return this.#ledger.closing.aborted
  }

  script(token: string, platform: 'posix' | 'windows'): string {
    const invite = this.#find(token)
    if (invite.state !== 'open') this.#refuseReuse(invite)
    const offer = this.#ledger.offer(invite.relay, token)
    return platform === 'windows' ? windowsScript(offer) : posixScript(offer)
  }

  /** Spends the token. Changes run one at a time, so of two machines only one finds it open. */
  enrol(token: string, form: URLSearchParams, gone: AbortSignal): Promise<string> {
    const ledger = this.#ledger
    const { id } = this.#find(token)
    const identity = parseIdentity(form)
    this.#fleet.waitingRoom.enter(id, gone)
    return ledger.queue.run(async () => {
      const invite = refuseIfEnded(ledger.invite(id))
      if (invite.state === 'open') await this.#file(invite, token, identity, form.get('earlierKey'))
      // The same machine may ask again, for an answer that it lost.
      else if (invite.request?.tunnelKey !== identity.tunnelKey) this.#refuseReuse(invite)
      const filed = ledger.invite(id)
      if (filed.preApproved && filed.state === 'pending') await admit(ledger, filed)
      return this.#receipt(ledger.invite(id))
    })
  }

  async wait(token: string, form: URLSearchParams, gone: AbortSignal): Promise<string> {
    const { ledger, keepers, waitingRoom } = this.#fleet
    const { id } = this.#ownInvite(token, form)
    waitingRoom.enter(id, gone)
    ledger.emit('change')
    // Not before the relay knows the key: a refused login makes a machine stay away for minutes.
    const admitted = (): Member | undefined => {
      const member = this.#memberOf(refuseIfEnded(ledger.invite(id)))
      return member && keepers.of(member.relay).knows(member.id) ? member : undefined
    }
    const member = await ledger.until(admitted, LONG_POLL_MS, gone)
    if (!member) return 'waiting'
    const { address, port, hostKey } = ledger.relay(member.relay)
    const name = ledger.nameOf(member)
    return ['approved', name, member.slot, address, port, hostKey, member.loginKey].join(' ')
  }

  /** Lets the machine say truthfully whether the hub reaches it. */
  async confirm(token: string, form: URLSearchParams): Promise<string> {
    const { ledger, status } = this.#fleet
    const invite = this.#ownInvite(token, form)
    const member = this.#memberOf(invite)
    if (!member) throw new HttpError(409, 'This machine is not approved yet.')
    const deadline = Date.now() + FIRST_CONTACT_MS
    let online = await status.probe(member)
    for (let pauseMs = 100; !online && Date.now() < deadline; pauseMs *= 1.3) {
      await delay(pauseMs, undefined, { signal: ledger.closing })
      online = await status.probe(member)
    }
    await status.saveSightings()
    const renewed = { edition: SCRIPTS_EDITION, stranded: undefined }
    await ledger.change(({ members }) => {
      for (const one of members) if (one.id === member.id) Object.assign(one, renewed)
    })
    await ledger.queue.run(async () => {
      if (ledger.invite(invite.id).state === 'approved')
        await endInvite(ledger, invite.id, 'joined')
    })
    return online ? 'online' : 'offline'
  }

  async #file(invite: Invite, token: string, who: Identity, earlierKey: string | null) {
    const ledger = this.#ledger
    if (ledger.records.members.some(({ tunnelKey }) => tunnelKey === who.tunnelKey)) {
      throw new HttpError(409, 'Another machine has this key.')
    }
    // Naming a member's key gains nothing: its keys stay as they are, and only public ones go back.
    const earlier = ledger.records.members.find(({ tunnelKey }) => tunnelKey === earlierKey)
    if (invite.memberId && invite.memberId !== earlier?.id)
      throw new HttpError(409, NOT_THAT_MACHINE)
    const nonce = randomBytes(16).toString('hex')
    const code = pairingCode(publicKeyPin(ledger.hub.tls.cert), token, who, nonce)
    await ledger.changeInvite(invite.id, {
      request: { ...who, nonce, code },
      expiresAt: Date.now() + PATIENCE_MS,
      ...(earlier ? { state: 'approved', memberId: earlier.id } : { state: 'pending' }),
    })
    ledger.audit('requested', `${who.user}@${who.hostname}`)
  }

  #find(token: string): Invite {
    const hash = hashToken(token)
    const invite = this.#ledger.records.invites.find(({ tokenHash }) => tokenHash === hash)
    // Strangers share one allowance, so they cannot use up that of an invited machine.
    this.#count(invite?.id ?? 'unknown')
    if (!invite) throw new HttpError(404, 'The hub does not know this invitation. Copy it whole.')
    return refuseIfEnded(invite)
  }

  #ownInvite(token: string, form: URLSearchParams): Invite {
    const invite = this.#find(token)
    if (invite.request?.tunnelKey === form.get('tunnelKey')) return invite
    throw new HttpError(403, 'This machine has no request under this invitation.')
  }

  #memberOf(invite: Invite): Member | undefined {
    return this.#ledger.member(invite.memberId)
  }

  #receipt(invite: Invite): string {
    const member = this.#memberOf(invite)
    if (member && member.tunnelKey !== invite.request?.tunnelKey) return 'known'
    return member ? 'approved' : `pending ${invite.request?.nonce}`
  }

  #refuseReuse(invite: Invite): never {
    if (!this.#reuseLogged.has(invite.id)) this.#ledger.audit('reuse-refused', invite.id)
    this.#reuseLogged.add(invite.id)
    throw new HttpError(410, USED)
  }

  #count(caller: string): void {
    const minute = Math.floor(Date.now() / 60_000)
    if (minute !== this.#rate.minute) this.#rate = { minute, counts: new Map() }
    const count = (this.#rate.counts.get(caller) ?? 0) + 1
    this.#rate.counts.set(caller, count)
    if (count > REQUESTS_A_MINUTE) throw new HttpError(429, 'Too many requests. Wait a minute.')
  }
}

function refuseIfEnded(invite: Invite): Invite {
  const ending = ENDINGS[stateOf(invite)]
  if (ending) throw new HttpError(410, ending)
  return invite
}
