/** A keeper for each relay, and the one join server that they all publish. */
import type { Ledger } from './ledger.ts'
import { RelayKeeper } from './relay-keeper.ts'

export interface JoinServer {
  port: number
  /** Gives answers under way a moment to arrive. */
  close(): Promise<void>
}

export class Keepers {
  readonly #ledger: Ledger
  readonly #startJoinServer: () => Promise<JoinServer>
  readonly #byRelay = new Map<string, RelayKeeper>()
  #joinServer: Promise<JoinServer> | undefined

  constructor(ledger: Ledger, startJoinServer: () => Promise<JoinServer>) {
    this.#ledger = ledger
    this.#startJoinServer = startJoinServer
  }

  of(relay: string): RelayKeeper {
    this.#ledger.closing.throwIfAborted()
    const keeper =
      this.#byRelay.get(relay) ??
      new RelayKeeper(this.#ledger, this.#ledger.relay(relay), () => this.#joinServerPort())
    this.#byRelay.set(relay, keeper)
    return keeper
  }

  async drop(relay: string): Promise<void> {
    const keeper = this.#byRelay.get(relay)
    this.#byRelay.delete(relay)
    await keeper?.close()
  }

  async close(): Promise<void> {
    // First, so that answers already written still find their way through the relay.
    await (await this.#joinServer)?.close()
    await Promise.all([...this.#byRelay.values()].map((keeper) => keeper.close()))
  }

  async #joinServerPort(): Promise<number> {
    this.#ledger.closing.throwIfAborted()
    this.#joinServer ??= this.#startJoinServer()
    return (await this.#joinServer).port
  }
}
