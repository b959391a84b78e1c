/**
 * One process for each $DSH_HOME owns what is long-lived: `dsh web` when it runs, or else the
 * `farhand` command that needed it first. Every other process calls it over a private socket.
 * Listening on the socket that `owner.json` names is the lock, so it ends with its holder.
 */
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { StateFile } from '../machines/state.ts'
import { Queue } from '../queue.ts'
import { ask, connect, listen, type OwnerSocket, removeSocket } from './socket.ts'

export interface Service {
  /** Parameters and results are JSON. */
  methods: Record<string, (params: never, callerGone: AbortSignal) => unknown>
  /** Whether something would be lost or held up if this process ended now. */
  busy(): boolean
  close(): Promise<void>
}

const POLL_MS = 50

export class Owner {
  readonly #file: StateFile<{ socket?: string }>
  readonly #startServices: () => Promise<Service[]>
  readonly #closing = new AbortController()
  readonly #elections = new Queue()
  #tenure: { socket: OwnerSocket; services: Promise<Service[]> } | undefined
  #closed: Promise<void> | undefined
  #callsUnderWay = 0
  #onlyVisiting = false

  constructor(home: string, startServices: () => Promise<Service[]>) {
    this.#file = new StateFile(join(home, 'owner.json'), {
      version: 1,
      empty: () => ({}),
      shape: { 'socket?': 'string' },
    })
    this.#startServices = startServices
  }

  get owning(): boolean {
    return this.#tenure !== undefined
  }

  /**
   * For a process that is about to end. Were it to take others' calls, it would cut them short or
   * drop what they left in its care, so they wait for it to go. `keep` and `idle` undo this.
   */
  onlyVisit(): void {
    this.#onlyVisiting = true
  }

  /** Runs a method in the owner, which this process becomes if there is none. */
  async call<Result>(method: string, params?: unknown): Promise<Result> {
    return (await this.#send(method, params, () => this.#findOrBecome())) as Result
  }

  /** The same, but gives undefined and starts nothing if there is no owner. */
  async ask<Result>(method: string, params?: unknown): Promise<Result | undefined> {
    return (await this.#send(method, params, () => this.#find())) as Result | undefined
  }

  /** Becomes the owner now, or as soon as the present one leaves. */
  async keep(): Promise<void> {
    this.#onlyVisiting = false
    const { signal } = this.#closing
    while (!signal.aborted) {
      const other = await this.#findOrBecome()
      if (!other) return
      await once(other.unref().resume(), 'close', { signal }).catch(() => other.destroy())
    }
  }

  /** Waits while this process owns work that is not done. */
  async idle(): Promise<void> {
    this.#onlyVisiting = false
    while (await this.busy()) await delay(POLL_MS)
  }

  async busy(): Promise<boolean> {
    if (this.#closed) return false
    const services = (await this.#tenure?.services) ?? []
    return this.#callsUnderWay > 0 || services.some((service) => service.busy())
  }

  close(): Promise<void> {
    this.#closing.abort(new Error('The owner is leaving.'))
    return (this.#closed ??= this.#elections.run(() => this.#resign()))
  }

  async #send(method: string, params: unknown, find: () => Promise<Socket | undefined>) {
    for (;;) {
      const other = await find()
      if (!other) return this.owning ? this.#run(method, params, this.#closing.signal) : undefined
      const reply = await ask(other, method, params)
      if (reply) return reply.value
      await delay(POLL_MS)
    }
  }

  async #run(name: string, params: unknown, callerGone: AbortSignal): Promise<unknown> {
    this.#closing.signal.throwIfAborted()
    this.#callsUnderWay++
    try {
      const services = (await this.#tenure?.services) ?? []
      const method = services.find(({ methods }) => Object.hasOwn(methods, name))?.methods[name]
      if (!method)
        throw new Error(`The running dsh or farhand does not know "${name}". Restart it.`)
      return await method((params ?? {}) as never, callerGone)
    } finally {
      this.#callsUnderWay--
    }
  }

  async #find(): Promise<Socket | undefined> {
    const { socket } = this.#file.read()
    return this.owning || socket === undefined ? undefined : connect(socket)
  }

  /** A connection to the owner, or undefined when that is this process. */
  #findOrBecome(): Promise<Socket | undefined> {
    return this.#elections.run(async () => {
      this.#closing.signal.throwIfAborted()
      while (!this.owning) {
        const { socket } = this.#file.read()
        const other = socket === undefined ? undefined : await connect(socket)
        if (other) return other
        await this.#succeed(socket)
      }
      return undefined
    })
  }

  /** Of all who found the same dead socket, only the first still finds it in the file. */
  async #succeed(dead: string | undefined): Promise<void> {
    const socket = await listen({
      takesCalls: () => this.owning && !this.#onlyVisiting && !this.#closing.signal.aborted,
      run: (method, params, gone) => this.#run(method, params, gone),
    })
    try {
      const won = await this.#file.update((record) => {
        if (record.socket === dead) record.socket = socket.path
        return record.socket === socket.path
      })
      if (!won) return await socket.close()
      if (dead) await removeSocket(dead)
      this.#tenure = { socket, services: this.#startServices() }
      await this.#tenure.services
    } catch (error) {
      this.#tenure = undefined
      await socket.close()
      throw error
    }
  }

  async #resign(): Promise<void> {
    if (!this.#tenure) return
    const { socket, services } = this.#tenure
    // The socket goes last: until then, nobody else starts the same services.
    await Promise.allSettled((await services).map((service) => service.close()))
    await socket.close()
    this.#tenure = undefined
  }
}
