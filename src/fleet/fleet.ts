/** Fleet's live state in the owner process: the records, and what keeps the relays true to them. */
import { randomBytes } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Machines } from '../machines/registry.ts'
import type { StateFile } from '../machines/state.ts'
import { Queue } from '../queue.ts'
import type { Worlds } from '../world/worlds.ts'
import { audit, type AuditEvent } from './audit.ts'
import { createTlsIdentity } from './certificate.ts'
import type { JoinOffer } from './join-scripts.ts'
import type { JoinServer } from './join-server.ts'
import { createKey, RELAY_KEY } from './keys.ts'
import { type Invite, type Member, type Records, recordsFile, type Relay } from './records.ts'
import { RelayKeeper } from './relay-keeper.ts'
import { StatusBoard } from './status.ts'

const TICK_MS = 1000

export class Fleet {
  readonly machines: Machines
  readonly worlds: Pick<Worlds, 'close'>
  readonly home: string
  readonly status = new StatusBoard(this)
  /** For work that checks the records and then changes them. */
  readonly queue = new Queue()
  readonly #file: StateFile<Records>
  readonly #startJoinServer: () => Promise<JoinServer>
  readonly #keepers = new Map<string, RelayKeeper>()
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #closing = new AbortController()
  /** Deadlines pass and connections drop without a change to the records. */
  readonly #ticker = setInterval(() => this.#review(), TICK_MS).unref()
  #joinServer: Promise<JoinServer> | undefined

  constructor(machines: Machines, worlds: Fleet['worlds'], serve: () => Promise<JoinServer>) {
    this.machines = machines
    this.worlds = worlds
    this.home = machines.home
    this.#file = recordsFile(this.home)
    this.#startJoinServer = serve
  }

  get records(): Records {
    return this.#file.read()
  }

  get closing(): AbortSignal {
    return this.#closing.signal
  }

  get hub(): NonNullable<Records['hub']> {
    if (!this.records.hub) throw new Error('Fleet is not set up. Run: farhand relay add')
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
    this.#review()
  }

  changeInvite(id: string, fields: Partial<Invite>): Promise<void> {
    return this.change(({ invites }) => {
      for (const invite of invites) if (invite.id === id) Object.assign(invite, fields)
    })
  }

  changed(): void {
    this.#events.emit('change')
  }

  /** The first truthy result of `check`, or undefined when time is up or the caller has gone. */
  async until<T>(check: () => T, ms: number, gone?: AbortSignal): Promise<T | undefined> {
    const deadline = Date.now() + ms
    while (Date.now() < deadline && !gone?.aborted && !this.closing.aborted) {
      const result = check()
      if (result) return result
      await once(this.#events, 'change')
    }
    return undefined
  }

  audit(event: AuditEvent, subject: string): void {
    audit(this.home, event, subject)
  }

  relay(name: string): Relay {
    const relay = this.records.relays.find((one) => one.name === name.toLowerCase())
    if (!relay) throw new Error(`No relay is named ${name}. See: farhand relay list`)
    return relay
  }

  invite(id: string): Invite {
    const invite = this.records.invites.find((one) => one.id === id)
    if (!invite) throw new Error(`No invitation has the id ${id}. See: farhand list`)
    return invite
  }

  nameOf(member: Member): string {
    return this.machines.byId(member.id)?.name ?? member.firstName
  }

  offer(relay: string, token: string): JoinOffer {
    return { hubId: this.hub.id, cert: this.hub.tls.cert, relay: this.relay(relay), token }
  }

  keeper(relay: string): RelayKeeper {
    this.closing.throwIfAborted()
    const keeper = this.#keepers.get(relay) ?? new RelayKeeper(this, this.relay(relay).name)
    this.#keepers.set(relay, keeper)
    return keeper
  }

  async dropKeeper(relay: string): Promise<void> {
    const keeper = this.#keepers.get(relay)
    this.#keepers.delete(relay)
    await keeper?.close()
  }

  async joinServerPort(): Promise<number> {
    this.closing.throwIfAborted()
    this.#joinServer ??= this.#startJoinServer()
    return (await this.#joinServer).port
  }

  async close(): Promise<void> {
    await this.queue.run(() => this.#closing.abort(new Error('Fleet is shutting down.')))
    clearInterval(this.#ticker)
    this.changed()
    // First, so that answers already written still find their way through the relay.
    await (await this.#joinServer)?.close()
    await Promise.all([...this.#keepers.values()].map((keeper) => keeper.close()))
  }

  #review(): void {
    if (this.closing.aborted) return
    try {
      for (const { name } of this.records.relays) this.keeper(name).nudge()
    } catch {
      // Damaged records must not end dsh from a timer. The next call reports them.
    }
    this.changed()
  }
}
