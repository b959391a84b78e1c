// A bad network between ssh and sshd. It runs in this process, so never block on ssh (spawnSync).
import { connect, createServer, type Server, type Socket } from 'node:net'
import { listenOnLoopback } from './basics.ts'

const MAX_BYTES_IN_FLIGHT = 16 * 1024 * 1024
const PACKET_BYTES = 1448
/** How much one connection may queue at a narrow link, as at a home router. */
const BUFFER_MS = 100

type Direction = 'up' | 'down'

export class Proxy {
  port = 0
  /** May be changed at any time. */
  roundTripMs: number
  /**
   * The limit in each direction, shared by all connections. May be changed at any time. What does
   * not fit the link's buffer waits in the sender's socket, which on loopback holds megabytes.
   */
  bitsPerSecond = Infinity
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
  /** When the link will have sent all that it has taken. */
  readonly #busyUntil = { up: 0, down: 0 }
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
   * around an operation, with a delay of 20 ms or more and no limit on bandwidth, so that
   * "together" is well defined.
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

  /** What one connection may have on its way in one direction. */
  get #windowBytes(): number {
    const seconds = (this.roundTripMs / 2 + BUFFER_MS) / 1000
    return Math.min(MAX_BYTES_IN_FLIGHT, (this.bitsPerSecond / 8) * seconds)
  }

  /** Takes the link's next turn, and returns when that turn ends. */
  #transmit(bytes: number, direction: Direction): number {
    const startsAt = Math.max(performance.now(), this.#busyUntil[direction])
    return (this.#busyUntil[direction] = startsAt + (bytes * 8000) / this.bitsPerSecond)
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
        if (queuedBytes < this.#windowBytes) from.resume()
      }
    }
    const enqueue = (data?: Buffer): void => {
      const chain = direction === 'up' ? this.#chain.down + 1 : this.#chain.up
      const bytes = data?.length ?? 0
      queue.push({ dueAt: this.#transmit(bytes, direction) + this.roundTripMs / 2, chain, data })
      queuedBytes += bytes
    }
    const take = (data: Buffer): void => {
      const packetBytes = this.bitsPerSecond === Infinity ? data.length : PACKET_BYTES
      let taken = 0
      for (; taken < data.length && queuedBytes < this.#windowBytes; taken += packetBytes) {
        enqueue(data.subarray(taken, taken + packetBytes))
      }
      if (queuedBytes >= this.#windowBytes) from.pause()
      if (taken < data.length) from.unshift(data.subarray(taken))
      pump()
    }
    const end = (): void => {
      enqueue()
      pump()
    }

    this.#sockets.add(from)
    this.#pumps.add(pump)
    from.on('data', take).on('end', end).on('error', end)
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
