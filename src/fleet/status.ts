/** Whether each machine's sshd answers, end to end. A listener on the relay proves nothing. */
import type { Fleet } from './fleet.ts'
import type { Member } from './records.ts'

export interface Sighting {
  /** Undefined when it did not answer. */
  roundTripMs: number | undefined
  at: number
}

export interface RelayHealth {
  problem: string | undefined
  /** Machines whose identity two computers take turns to use. */
  duplicates: Set<string>
}

const PARALLEL_PROBES = 12
const FRESH_MS = 4000
/** Each probe starts a process, so a large fleet is probed less often. */
const REST_PER_MACHINE_MS = 100

export class StatusBoard {
  readonly sightings = new Map<string, Sighting>()
  readonly relays = new Map<string, RelayHealth>()
  readonly #fleet: Fleet
  #round: Promise<void> | undefined
  #roundEndedAt = 0

  constructor(fleet: Fleet) {
    this.#fleet = fleet
  }

  /** Probes every machine. Callers at the same time share one round. */
  refresh(): Promise<void> {
    this.#round ??= this.#probeAll().finally(() => {
      this.#round = undefined
      this.#roundEndedAt = Date.now()
    })
    return this.#round
  }

  async refreshRelays(): Promise<void> {
    await Promise.all(this.#fleet.records.relays.map(({ name }) => this.#probeRelay(name)))
  }

  refreshIfStale(): void {
    const restMs = Math.max(FRESH_MS, this.#fleet.records.members.length * REST_PER_MACHINE_MS)
    if (Date.now() - this.#roundEndedAt > restMs) this.refresh().catch(() => {})
  }

  async probe({ id, relay, slot }: Member): Promise<boolean> {
    const { link } = this.#fleet.keeper(relay)
    const roundTripMs = await link.probe(slot).catch(() => undefined)
    this.sightings.set(id, { roundTripMs, at: Date.now() })
    return roundTripMs !== undefined
  }

  /** To the minute: finer would mean a write for every round. */
  async saveSightings(): Promise<void> {
    const seenAt = ({ id, lastSeen = 0 }: Member): number => {
      const sighting = this.sightings.get(id)
      return sighting?.roundTripMs === undefined ? lastSeen : sighting.at
    }
    const isBehind = (member: Member): boolean => seenAt(member) - (member.lastSeen ?? 0) > 60_000
    if (!this.#fleet.records.members.some(isBehind)) return
    await this.#fleet.change(({ members }) => {
      for (const member of members.filter(isBehind)) member.lastSeen = seenAt(member)
    })
  }

  async #probeAll(): Promise<void> {
    await Promise.all(
      this.#fleet.records.relays.map(async ({ name }) => {
        const members = this.#fleet.records.members.filter(({ relay }) => relay === name).values()
        const relayAnswers = await this.#probeRelay(name)
        const work = async (): Promise<void> => {
          for (const member of members) {
            if (relayAnswers) await this.probe(member)
            else this.sightings.set(member.id, { roundTripMs: undefined, at: Date.now() })
          }
        }
        await Promise.all(Array.from({ length: PARALLEL_PROBES }, work))
      }),
    )
    await this.saveSightings()
  }

  async #probeRelay(name: string): Promise<boolean> {
    try {
      const duplicates = await this.#fleet.keeper(name).link.run('duplicates')
      this.relays.set(name, { problem: undefined, duplicates: new Set(duplicates.split('\n')) })
      return true
    } catch (error) {
      this.relays.set(name, { problem: (error as Error).message, duplicates: new Set() })
      return false
    }
  }
}
