import { faultOf } from '../coded-error.ts'
import type { SshConnection } from '../ssh/connection.ts'
import type { World } from '../world/world.ts'
import type { ForwardStatus } from './route.ts'

/** A forward on one connection. */
export interface Opening {
  /** The file that a proxy's users read. */
  settingsFile?: string
  close(): Promise<void>
}

export type Opener = (connection: SshConnection, isFirst: boolean) => Promise<Opening>

const RETRY_MS = 3000
const REDIAL_MS = 30_000

/** One forward, which follows its machine's link from one connection to the next. */
export class Tunnel {
  readonly world: World
  readonly #open: Opener
  readonly #closing = new AbortController()
  #attached: { connection: SshConnection; opening: Opening } | undefined
  #attaching: Promise<void> | undefined
  #attachError: unknown

  constructor(world: World, open: Opener) {
    this.world = world
    this.#open = open
  }

  get status(): Pick<ForwardStatus, 'state' | 'fault' | 'settingsFile'> {
    const { state, error = this.#attachError } = this.world.link
    const { settingsFile } = this.#attached?.opening ?? {}
    if (this.#isOpen) return { state: 'open', ...(settingsFile && { settingsFile }) }
    return {
      state: state === 'idle' || state === 'failed' ? 'disconnected' : 'waiting',
      ...(error !== undefined && { fault: faultOf(error) }),
    }
  }

  /** Opens it now, or throws. */
  async start(): Promise<void> {
    await this.#attach()
    this.#follow()
  }

  /** Opens it whenever the machine can be reached. */
  startWhenPossible(): void {
    // The link keeps the failure, and does not try a refused login again.
    const dial = (): void => void this.world.connect().catch(() => {})
    this.#every(REDIAL_MS, () => this.world.link.state === 'failed' && dial())
    this.#follow()
    dial()
    this.#restore()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#attaching
    await this.#attached?.opening.close()
  }

  get #isOpen(): boolean {
    const { state, connection } = this.world.link
    return state === 'connected' && this.#attached?.connection === connection
  }

  #follow(): void {
    const restore = (): void => this.#restore()
    // The link redials by itself, but the port may be busy at the moment that it is back.
    this.#every(RETRY_MS, restore)
    this.world.link.on('state', restore)
    this.#closing.signal.addEventListener('abort', () => this.world.link.off('state', restore))
  }

  #every(ms: number, act: () => unknown): void {
    const timer = setInterval(act, ms)
    this.#closing.signal.addEventListener('abort', () => clearInterval(timer))
  }

  async #attach(): Promise<void> {
    const { connection } = await this.world.link.line()
    const earlier = this.#attached?.opening
    this.#attached = undefined
    await earlier?.close()
    const opening = await this.#open(connection, earlier === undefined)
    this.#attached = { connection, opening }
    this.#attachError = undefined
  }

  #restore(): void {
    if (this.#isOpen || this.world.link.state !== 'connected') return
    this.#attaching ??= this.#attach()
      .catch((error: unknown) => void (this.#attachError = error))
      .finally(() => (this.#attaching = undefined))
  }
}
