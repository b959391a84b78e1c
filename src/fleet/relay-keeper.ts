/** Brings one relay in line with the records, and keeps trying until it is. */
import { Queue } from '../queue.ts'
import type { Fleet } from './fleet.ts'
import { isLive } from './records.ts'
import { type Held, RelayLink } from './relay-link.ts'
import { relayAlias, sshConfigPath } from './ssh-config.ts'

/** The join port stays open this long after an invitation ends, to tell latecomers why not. */
const GRACE_MS = 10 * 60_000
const LONGEST_PAUSE_MS = 15_000

export class RelayKeeper {
  readonly link: RelayLink
  /** Why the last attempt failed, if it did. */
  problem: string | undefined
  readonly #fleet: Fleet
  readonly #name: string
  readonly #attempts = new Queue()
  /** The machines in the table that the relay last confirmed. */
  #known: Set<string> | undefined
  #joinPort: Held | undefined
  #retry: NodeJS.Timeout | undefined
  #pauseMs = 0
  #closed = false

  constructor(fleet: Fleet, name: string) {
    this.#fleet = fleet
    this.#name = name
    this.link = new RelayLink(name, ['-F', sshConfigPath(fleet.home), relayAlias(name)])
  }

  get isPublished(): boolean {
    return this.#joinPort !== undefined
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
    const revoking = this.#fleet.relay(this.#name).revoking.length > 0
    const publishing = this.isPublished || this.#publishUntil() > Date.now()
    if (revoking || publishing || this.#isAwaited()) this.#settleIn(0)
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
      this.problem = undefined
      this.#pauseMs = 0
    } catch (error) {
      this.problem = (error as Error).message
      this.#pauseMs = Math.min(LONGEST_PAUSE_MS, this.#pauseMs * 2 || 250)
      this.#settleIn(this.#pauseMs)
      throw error
    } finally {
      this.#fleet.changed()
    }
  }

  async #sendTable(): Promise<void> {
    const fleet = this.#fleet
    const members = fleet.records.members.filter(({ relay }) => relay === this.#name)
    const { revoking } = fleet.relay(this.#name)
    if (this.#known && revoking.length === 0 && members.every(({ id }) => this.knows(id))) return
    const table = members.map(({ id, slot, tunnelKey }) => `${id} ${slot} ${tunnelKey}\n`)
    const unconfirmed = (await this.link.run('sync', `${table.join('')}end\n`)).split('\n')
    this.#known = new Set(members.map(({ id }) => id))
    const confirmed = revoking.filter(({ id }) => !unconfirmed.includes(id))
    if (confirmed.length === 0) return
    await fleet.change(({ relays }) => {
      for (const relay of relays) {
        relay.revoking = relay.revoking.filter(({ id }) => !confirmed.some((one) => one.id === id))
      }
    })
    for (const { name } of confirmed) fleet.audit('revoke-confirmed', name)
  }

  async #publish(): Promise<void> {
    if (this.#publishUntil() <= Date.now()) return this.#joinPort?.close()
    if (this.#joinPort) return
    const { joinPort } = this.#fleet.relay(this.#name)
    this.#joinPort = await this.link.publish(joinPort, await this.#fleet.joinServerPort())
    void this.#joinPort.closed.then(() => (this.#joinPort = undefined))
  }

  /** A machine that joins again stays on its relay, whichever one the invitation went through. */
  #isAwaited(): boolean {
    const { invites, members } = this.#fleet.records
    const joining = new Set(invites.filter(isLive).map(({ memberId }) => memberId))
    return members.some(({ id, relay }) => relay === this.#name && joining.has(id))
  }

  #publishUntil(): number {
    const here = this.#fleet.records.invites.filter(({ relay }) => relay === this.#name)
    return here.reduce((latest, { expiresAt }) => Math.max(latest, expiresAt + GRACE_MS), 0)
  }

  #settleIn(ms: number): void {
    if (this.#closed) return
    clearTimeout(this.#retry)
    this.#retry = setTimeout(() => void this.settle().catch(() => {}), ms).unref()
  }
}
