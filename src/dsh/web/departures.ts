import type { Worlds } from '../../world/worlds.ts'

/** The closing of removed machines, which may need a saved secret but must ask nobody. */
export class Departures {
  readonly #worlds: Worlds
  readonly #closings = new Map<string, Promise<{ unreached: number }>>()

  constructor(worlds: Worlds) {
    this.#worlds = worlds
  }

  has(machineId: string | undefined): boolean {
    return machineId !== undefined && this.#closings.has(machineId)
  }

  /** Ends the machine's commands, once, and counts those that could not be reached. */
  close(machineId: string): Promise<{ unreached: number }> {
    const closing = this.#closings.get(machineId) ?? this.#worlds.close(machineId)
    this.#closings.set(machineId, closing)
    return closing
  }
}
