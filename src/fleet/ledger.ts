/** Fleet's records as the owner process holds them: look-ups, changes, and news of both. */
import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Machines } from '../machines/registry.ts'
import type { StateFile } from '../machines/state.ts'
import { Queue } from '../queue.ts'
import { audit, type AuditEvent } from './audit.ts'
import { createTlsIdentity } from './certificate.ts'
import { FleetError } from './errors.ts'
import type { JoinOffer } from './join-scripts.ts'
import { createKey, RELAY_KEY } from './keys.ts'
import { type Invite, type Member, type Records, recordsFile, type Relay } from './records.ts'

/** `saved` follows each write. `change` wakes those who wait, whatever has changed. */
export class Ledger extends EventEmitter<{ saved: []; change: [] }> {
  readonly machines: Machines
  readonly home: string
  /** For work that checks the records and then changes them. */
  readonly queue = new Queue()
  readonly #file: StateFile<Records>
  readonly #closing = new AbortController()

  constructor(machines: Machines) {
    super()
    this.setMaxListeners(0)
    this.machines = machines
    this.home = machines.home
    this.#file = recordsFile(this.home)
  }

  get records(): Records {
    return this.#file.read()
  }

  get closing(): AbortSignal {
    return this.#closing.signal
  }

  get hub(): NonNullable<Records['hub']> {
    if (!this.records.hub) throw new FleetError('fleet-no-relay')
    return this.records.hub
  }

  /** Makes the hub's keys on first use. */
  identify(): Promise<string> {
    return this.queue.run(async () => {
      if (!this.records.hub) {
        const publicKey = await createKey(this.home, RELAY_KEY)
        const hub = { id: randomBytes(4).toString('hex'), publicKey, tls: createTlsIdentity() }
        await this.change((records) => void (records.hub = hub))
      }
      return this.hub.publicKey
    })
  }

  async change(edit: (records: Records) => void): Promise<void> {
    this.closing.throwIfAborted()
    await this.#file.update(edit)
    this.emit('saved')
  }

  changeInvite(id: string, fields: Partial<Invite>): Promise<void> {
    return this.change(({ invites }) => {
      for (const invite of invites) if (invite.id === id) Object.assign(invite, fields)
    })
  }

  /** The first truthy result of `check`, or undefined when time is up or the caller has gone. */
  async until<T>(check: () => T, ms: number, gone?: AbortSignal): Promise<T | undefined> {
    let isOver = false
    // This timer also keeps a command's process alive while it waits.
    const timer = setTimeout(() => {
      isOver = true
      this.emit('change')
    }, ms)
    try {
      for (;;) {
        if (gone?.aborted || this.closing.aborted) return undefined
        const result = check()
        if (result || isOver) return result || undefined
        await once(this, 'change')
      }
    } finally {
      clearTimeout(timer)
    }
  }

  audit(event: AuditEvent, subject: string, at?: number): void {
    audit(this.home, event, subject, at)
  }

  relay(name: string): Relay {
    const relay = this.records.relays.find((one) => one.name === name.toLowerCase())
    if (!relay) throw new FleetError('fleet-unknown-relay', { relay: name })
    return relay
  }

  invite(id: string): Invite {
    const invite = this.records.invites.find((one) => one.id === id)
    if (!invite) throw new FleetError('fleet-unknown-invitation', { id })
    return invite
  }

  member(id: string | undefined): Member | undefined {
    return this.records.members.find((member) => member.id === id)
  }

  membersOn(relay: string): Member[] {
    return this.records.members.filter((member) => member.relay === relay)
  }

  nameOf(member: Member): string {
    return this.machines.byId(member.id)?.name ?? member.firstName
  }

  offer(relay: string, token: string): JoinOffer {
    return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay), token }
  }

  async close(): Promise<void> {
    await this.queue.run(() => this.#closing.abort(new FleetError('fleet-closing')))
    this.emit('change')
  }
}
