import type { Forward, SshConnection } from '../ssh/connection.ts'
import type { World } from '../world/world.ts'

const RETRY_MS = 3000

/** One forwarded port, which follows its machine's link from one connection to the next. */
export class Tunnel {
  readonly world: World
  readonly localPort: number
  readonly remotePort: number
  readonly #closing = new AbortController()
  #attached: { connection: SshConnection; forward: Forward } | undefined
  #attaching: Promise<void> | undefined
  #attachError: Error | undefined

  constructor(world: World, localPort: number, remotePort: number) {
    this.world = world
    this.localPort = localPort
    this.remotePort = remotePort
  }

  get isOpen(): boolean {
    const { state, connection } = this.world.link
    return state === 'connected' && this.#attached?.connection === connection
  }

  get error(): Error | undefined {
    return this.world.link.error ?? this.#attachError
  }

  get closed(): AbortSignal {
    return this.#closing.signal
  }

  async start(): Promise<void> {
    await this.#attach()
    const { forward } = this.#attached!
    if (await forward.isProhibited()) {
      await forward.close()
      throw new Error(
        `The sshd on ${this.world.machine.name} does not allow forwarding port ${this.remotePort}: ` +
          "see AllowTcpForwarding and PermitOpen in its sshd_config, and the key's options.",
      )
    }
    const restore = (): void => this.#restore()
    // The link redials by itself, but the port may be busy at the moment that it is back.
    const timer = setInterval(restore, RETRY_MS)
    this.world.link.on('state', restore)
    this.closed.addEventListener('abort', () => {
      clearInterval(timer)
      this.world.link.off('state', restore)
    })
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#attaching
    if (this.isOpen) await this.#attached?.forward.close()
  }

  async #attach(): Promise<void> {
    const { connection } = this.world.link
    if (connection === undefined) throw new Error(`${this.world.machine.name} is not connected.`)
    // By name, since a dev server may listen on either 127.0.0.1 or ::1.
    const forward = await connection.forward(this.localPort, 'localhost', this.remotePort)
    this.#attached = { connection, forward }
    this.#attachError = undefined
  }

  #restore(): void {
    if (this.isOpen || this.world.link.state !== 'connected') return
    this.#attaching ??= this.#attach()
      .catch((error: Error) => void (this.#attachError = error))
      .finally(() => (this.#attaching = undefined))
  }
}
