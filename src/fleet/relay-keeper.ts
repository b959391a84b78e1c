/** Brings one relay in line with the records, and keeps trying until it is. */
import { once } from 'node:events'
import { connect } from 'node:tls'
import { type Fault, faultOf } from '../coded-error.ts'
import { Queue } from '../queue.ts'
import { FleetError } from './errors.ts'
import type { Ledger } from './ledger.ts'
import { isLive, type Relay } from './records.ts'
import { type Held, RelayLink } from './relay-link.ts'
import { relayAlias, sshConfigPath } from './ssh-config.ts'

/** The join port stays open this long after an invitation ends, to tell latecomers why not. */
const GRACE_MS = 10 * 60_000
const LONGEST_PAUSE_MS = 15_000
const JOIN_PORT_CHECK_MS = 5000

export class RelayKeeper {
  readonly link: RelayLink
  /** Why the last attempt failed, if it did. */
  fault: Fault | undefined
  readonly #ledger: Ledger
  readonly #name: string
  readonly #joinServerPort: () => Promise<number>
  readonly #attempts = new Queue()
  /** The machines in the table that the relay last confirmed. */
  #known: Set<string> | undefined
  #joinPort: Held | undefined
  #checksUnderWay = 0
  #retry: NodeJS.Timeout | undefined
  #pauseMs = 0
  #closed = false

  constructor(ledger: Ledger, relay: Relay, joinServerPort: () => Promise<number>) {
    this.#ledger = ledger
    this.#name = relay.name
    this.#joinServerPort = joinServerPort
    this.link = new RelayLink(relay, ['-F', sshConfigPath(ledger.home), relayAlias(relay.name)])
  }

  knows(id: string): boolean {
    return this.#known?.has(id) === true
  }

  /** One attempt, now. If it fails, others follow by themselves. */
  settle(): Promise<void> {
    return this.#attempts.run(() => this.#attempt())
  }

  /** Acts only on what the records ask for, so a quiet fleet costs no connection. */
  nudge(): void {
    if (this.#closed || this.#retry) return
    const revoking = this.#ledger.relay(this.#name).revoking.length > 0
    const publishing = this.#joinPort !== undefined || this.#needsJoinPort()
    if (revoking || publishing || this.#isAwaited()) this.#settleIn(0)
  }

  /** Opens the join port if need be, and comes to it from outside, as a machine would. */
  async checkJoinPort(): Promise<void> {
    this.#checksUnderWay++
    try {
      await this.settle()
      await this.#greetJoinServer()
    } finally {
      this.#checksUnderWay--
    }
  }

  close(): Promise<void> {
    this.#closed = true
    clearTimeout(this.#retry)
    return this.link.close()
  }

  async #attempt(): Promise<void> {
    clearTimeout(this.#retry)
    this.#retry = undefined
    try {
      await this.#sendTable()
      await this.#publish()
      this.fault = undefined
      this.#pauseMs = 0
    } catch (error) {
      this.fault = faultOf(error)
      this.#pauseMs = Math.min(LONGEST_PAUSE_MS, this.#pauseMs * 2 || 250)
      this.#settleIn(this.#pauseMs)
      throw error
    } finally {
      this.#ledger.emit('change')
    }
  }

  async #sendTable(): Promise<void> {
    const ledger = this.#ledger
    const members = ledger.membersOn(this.#name)
    const { revoking } = ledger.relay(this.#name)
    if (this.#known && revoking.length === 0 && members.every(({ id }) => this.knows(id))) return
    const table = members.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}\n`)
    const unconfirmed = (await this.link.run('sync', `${table.join('')}end\n`)).split('\n')
    this.#known = new Set(members.map(({ id }) => id))
    const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id))
    if (confirmed.length === 0) return
    await ledger.change(({ relays }) => {
      for (const relay of relays) {
        relay.revoking = relay.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id))
      }
    })
    for (const { name } of confirmed) ledger.audit('revoke-confirmed', name)
  }

  async #publish(): Promise<void> {
    if (!this.#needsJoinPort()) return this.#joinPort?.close()
    if (this.#joinPort) return
    const { joinPort } = this.#ledger.relay(this.#name)
    this.#joinPort = await this.link.publish(joinPort, await this.#joinServerPort())
    void this.#joinPort.closed.then(() => (this.#joinPort = undefined))
  }

  async #greetJoinServer(): Promise<void> {
    const { address: host, joinPort: port } = this.#ledger.relay(this.#name)
    const ca = this.#ledger.hub.tls.cert
    const socket = connect({ host, port, ca, checkServerIdentity: () => undefined })
    try {
      await once(socket, 'secureConnect', { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) })
    } catch {
      throw new FleetError('fleet-join-port-blocked', { relay: this.#name, port })
    } finally {
      socket.destroy()
    }
  }

  /** A machine that joins again stays on its relay, whichever one the invitation went through. */
  #isAwaited(): boolean {
    const { invites } = this.#ledger.records
    const joining = new Set(invites.filter(isLive).map(({ memberId }) => memberId))
    return this.#ledger.membersOn(this.#name).some(({ id }) => joining.has(id))
  }

  #needsJoinPort(): boolean {
    const since = Date.now() - GRACE_MS
    return (
      this.#checksUnderWay > 0 ||
      this.#ledger.records.invites.some((one) => one.relay === this.#name && one.expiresAt > since)
    )
  }

  #settleIn(ms: number): void {
    if (this.#closed) return
    clearTimeout(this.#retry)
    this.#retry = setTimeout(() => void this.settle().catch(() => {}), ms).unref()
  }
}
