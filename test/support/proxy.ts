// A bad network between ssh and sshd. It runs in this process, so never block on ssh (spawnSync).
import { connect, createServer, type Server, type Socket } from 'node:net'
import { listenOnLoopback } from './basics.ts'

const MAX_BYTES_IN_FLIGHT = 16 * 1024 * 1024

type Direction = 'up' | 'down'

export class Proxy {
  port = 0
  /** May be changed at any time. */
  roundTripMs: number
  /** While true, new connections are reset. */
  refusing = false
  connectionCount = 0
  readonly bytes = { up: 0, down: 0 }

  readonly #server: Server
  readonly #sockets = new Set<Socket>()
  readonly #pumps = new Set<() => void>()
  /** The longest chain of request and reply that has been delivered in each direction. */
  readonly #chain = { up: 0, down: 0 }
  readonly #cutAt = { up: Infinity, down: Infinity }
  #stalled = false

  static async start(targetPort: number, roundTripMs = 0): Promise<Proxy> {
    const proxy = new Proxy(targetPort, roundTripMs)
    proxy.port = await listenOnLoopback(proxy.#server.unref())
    return proxy
  }

  private constructor(targetPort: number, roundTripMs: number) {
    this.roundTripMs = roundTripMs
    this.#server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
      if (this.refusing) return void client.resetAndDestroy()
      this.connectionCount++
      const host = '127.0.0.1'
      const server = connect({ port: targetPort, host, noDelay: true, allowHalfOpen: true })
      this.#carry(client, server, 'up')
      this.#carry(server, client, 'down')
    })
  }

  /**
   * Round trips made one after another; requests sent together count once. Take the difference
   * around an operation, with a delay of 20 ms or more so that "together" is well defined.
   */
  get roundTrips(): number {
    return this.#chain.down
  }

  /** Holds all traffic and closes nothing, like a sleeping laptop. */
  stall(): void {
    this.#stalled = true
  }

  resume(): void {
    this.#stalled = false
    for (const pump of this.#pumps) pump()
  }

  /** Drops every open connection and whatever is in flight. */
  cut(): void {
    for (const socket of this.#sockets) socket.destroy()
  }

  /** Cuts once this many more bytes have been delivered; 'up' is towards sshd. */
  cutAfter(bytes: number, direction: Direction = 'up'): void {
    this.#cutAt[direction] = this.bytes[direction] + bytes
  }

  close(): void {
    this.#server.close()
    this.cut()
  }

  #carry(from: Socket, to: Socket, direction: Direction): void {
    const queue: { dueAt: number; chain: number; data: Buffer | undefined }[] = []
    let queuedBytes = 0
    let timer: NodeJS.Timeout | undefined

    const pump = (): void => {
      clearTimeout(timer)
      while (queue[0] && !this.#stalled && !to.destroyed && !to.writableNeedDrain) {
        const { dueAt, chain, data } = queue[0]
        const waitMs = dueAt - performance.now()
        if (waitMs > 0.5) return void (timer = setTimeout(pump, waitMs))
        queue.shift()
        if (!data) return void to.end(() => to.destroy())
        this.#chain[direction] = Math.max(this.#chain[direction], chain)
        this.#deliver(data, to, direction)
        queuedBytes -= data.length
        if (queuedBytes < MAX_BYTES_IN_FLIGHT) from.resume()
      }
    }
    const enqueue = (data?: Buffer): void => {
      const chain = direction === 'up' ? this.#chain.down + 1 : this.#chain.up
      queue.push({ dueAt: performance.now() + this.roundTripMs / 2, chain, data })
      queuedBytes += data?.length ?? 0
      if (queuedBytes >= MAX_BYTES_IN_FLIGHT) from.pause()
      pump()
    }

    this.#sockets.add(from)
    this.#pumps.add(pump)
    from.on('data', enqueue).on('end', enqueue)
    from.on('error', () => enqueue())
    from.on('close', () => this.#sockets.delete(from))
    to.on('drain', pump).on('close', () => this.#pumps.delete(pump))
  }

  #deliver(data: Buffer, to: Socket, direction: Direction): void {
    const allowed = data.subarray(0, this.#cutAt[direction] - this.bytes[direction])
    this.bytes[direction] += allowed.length
    to.write(allowed)
    if (this.bytes[direction] < this.#cutAt[direction]) return
    this.#cutAt[direction] = Infinity
    this.cut()
  }
}
