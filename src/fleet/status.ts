/** Whether each relay and each machine's sshd answers, end to end. A listener proves nothing. */
import { type Fault, faultOf } from '../coded-error.ts'
import { mapLimited } from '../map-limited.ts'
import type { Keepers } from './keepers.ts'
import type { Ledger } from './ledger.ts'
import type { Member } from './records.ts'

export interface Sighting {
  /** Undefined when it did not answer. */
  roundTripMs: number | undefined
  at: number
}

export interface Check {
  fault: Fault | undefined
  at: number
}

const PARALLEL_PROBES = 12
const SHORTEST_REST_MS = 4000
/** Each probe starts a process, so a large fleet is probed less often. */
const REST_PER_MACHINE_MS = 100
/** A round may wait this long for a relay that has died, and what it found before still stands. */
const SLOWEST_ANSWER_MS = 20_000
/** Checking opens the join port for a moment, so it is done rarely while all is well. */
const JOIN_PORT_REST_MS = 5 * 60_000

export class StatusBoard {
  readonly sightings = new Map<string, Sighting>()
  readonly relays = new Map<string, Check>()
  readonly joinPorts = new Map<string, Check>()
  /** By relay, the machines whose identity two computers take turns to use. */
  readonly duplicates = new Map<string, Set<string>>()
  readonly #ledger: Ledger
  readonly #keepers: Keepers
  readonly #watchedJoinPorts = new Set<string>()
  #round: Promise<void> | undefined
  #roundEndedAt = 0

  constructor(ledger: Ledger, keepers: Keepers) {
    this.#ledger = ledger
    this.#keepers = keepers
  }

  /** Whether what was found at that time may still be shown as the present. */
  isFresh(at: number): boolean {
    return Date.now() - at < 2 * this.#restMs() + SLOWEST_ANSWER_MS
  }

  /** Probes every machine. Callers at the same time share one round. */
  refresh(): Promise<void> {
    this.#round ??= this.#probeAll().finally(() => {
      this.#round = undefined
      this.#roundEndedAt = Date.now()
    })
    return this.#round
  }

  /** For as long as somebody looks, this keeps the probes going. */
  refreshIfStale(): void {
    if (Date.now() - this.#roundEndedAt > this.#restMs()) this.refresh().catch(() => {})
    for (const { name } of this.#ledger.records.relays) {
      const { fault, at = 0 } = this.joinPorts.get(name) ?? {}
      const isDue = Date.now() - at > (fault ? SHORTEST_REST_MS : JOIN_PORT_REST_MS)
      if (!isDue || this.#watchedJoinPorts.has(name)) continue
      this.#watchedJoinPorts.add(name)
      void this.checkRelay(name).finally(() => this.#watchedJoinPorts.delete(name))
    }
  }

  /** Why no machine could join through this relay now, if none could. */
  async checkRelay(name: string): Promise<Fault | undefined> {
    const fault =
      (await this.#probeRelay(name)) ??
      (await faultIn(() => this.#keepers.of(name).checkJoinPort()))
    // Of a relay that does not answer, the join port is checked again as soon as it does.
    this.joinPorts.set(name, { fault, at: Date.now() })
    return fault
  }

  async probe({ id, relay, slot }: Member): Promise<boolean> {
    const { link } = this.#keepers.of(relay)
    const roundTripMs = await link.probe(slot).catch(() => undefined)
    this.sightings.set(id, { roundTripMs, at: Date.now() })
    return roundTripMs !== undefined
  }

  isOnline(id: string): boolean {
    return this.sightings.get(id)?.roundTripMs !== undefined
  }

  /** To the minute: finer would mean a write for every round. */
  async saveSightings(): Promise<void> {
    const seenAt = ({ id, lastSeen = 0 }: Member): number =>
      this.isOnline(id) ? (this.sightings.get(id)?.at ?? lastSeen) : lastSeen
    const isBehind = (member: Member): boolean => seenAt(member) - (member.lastSeen ?? 0) > 60_000
    if (!this.#ledger.records.members.some(isBehind)) return
    await this.#ledger.change(({ members }) => {
      for (const member of members.filter(isBehind)) member.lastSeen = seenAt(member)
    })
  }

  #restMs(): number {
    return Math.max(SHORTEST_REST_MS, this.#ledger.records.members.length * REST_PER_MACHINE_MS)
  }

  async #probeAll(): Promise<void> {
    await Promise.all(
      this.#ledger.records.relays.map(async ({ name }) => {
        const members = this.#ledger.membersOn(name)
        const fault = await this.#probeRelay(name)
        await mapLimited(members, PARALLEL_PROBES, async (member) => {
          if (fault) this.sightings.set(member.id, { roundTripMs: undefined, at: Date.now() })
          else await this.probe(member)
        })
      }),
    )
    await this.saveSightings()
  }

  async #probeRelay(name: string): Promise<Fault | undefined> {
    const fault = await faultIn(async () => {
      const duplicates = await this.#keepers.of(name).link.run('duplicates')
      this.duplicates.set(name, new Set(duplicates.split('\n')))
    })
    this.relays.set(name, { fault, at: Date.now() })
    return fault
  }
}

async function faultIn(work: () => Promise<void>): Promise<Fault | undefined> {
  try {
    await work()
    return undefined
  } catch (error) {
    return faultOf(error)
  }
}
