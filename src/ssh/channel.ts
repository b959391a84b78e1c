import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { PassThrough, type Readable, type Writable } from 'node:stream'
import { exited } from './scratch.ts'

export interface ChannelStart {
  /** A trivial fixed command: the login shell may be fish, tcsh or cmd. Past `enter`, it is sh. */
  command: string
  /** Written to stdin at once, so that it travels with the login. */
  input: string | Buffer
  /** The channel is ready when stdout has shown this. It and all before it are dropped. */
  marker: string
  tty?: boolean
  /** Abandons the start. It has no effect on a channel that is ready. */
  signal?: AbortSignal | undefined
}

export interface Channel {
  stdin: Writable
  /** From just after the marker. */
  stdout: Readable
  /** From the very start, start-up noise included. While nobody reads it, the excess is dropped. */
  stderr: Readable
  /** Never rejects. */
  closed: Promise<void>
  /** Ends the local ssh. For a connection's first channel, that ends all that share its login. */
  close(): void
}

const TAIL_BYTES = 4096
/** After ssh exits, a master that its ProxyCommand left in the background may hold stderr open. */
const STDERR_DRAIN_MS = 100

interface Hooks {
  kill: () => void
  isMaster: boolean
  /** There is more `output`, and no marker yet. */
  onNoise: () => void
}

/** One ssh process, seen as a channel. */
export class SshChannel implements Channel {
  readonly stdin: Writable
  readonly stdout = new PassThrough()
  readonly stderr = new PassThrough({ highWaterMark: 64 * 1024 })
  readonly closed: Promise<void>
  /** True once the marker has come, false if ssh ended without it. */
  readonly ready: Promise<boolean>
  readonly exited: Promise<void>
  readonly #child: ChildProcessWithoutNullStreams
  readonly #kill: () => void
  #onNoise: (() => void) | undefined
  #tail: Buffer = Buffer.alloc(0)

  constructor(
    child: ChildProcessWithoutNullStreams,
    start: ChannelStart,
    { kill, isMaster, onNoise }: Hooks,
  ) {
    this.#child = child
    this.#kill = kill
    this.#onNoise = onNoise
    this.exited = exited(child)
    // A broken pipe shows as the end of stdout, which is where callers look.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.on('error', () => {})
    this.stdin = child.stdin
    this.stdin.write(start.input)

    const stdoutEnded = new Promise<void>((resolve) => child.stdout.once('close', resolve))
    void stdoutEnded.then(() => this.stdout.end())
    const ended = Promise.all([stdoutEnded, this.#relayStderr()]).then(() => {})
    // A master stays for as long as other channels use it.
    this.closed = isMaster ? stdoutEnded : ended
    this.ready = Promise.race([this.#skipTo(Buffer.from(start.marker)), ended.then(() => false)])
  }

  /** The end of what was printed, the channel's own stdout aside. */
  get output(): string {
    return this.#tail.toString()
  }

  get exitCode(): number | null {
    return this.#child.exitCode
  }

  close(): void {
    this.#kill()
    // A master holds copies of these, and would keep them open over a dead link.
    for (const stream of this.#child.stdio) stream?.destroy()
  }

  #skipTo(marker: Buffer): Promise<true> {
    const source = this.#child.stdout
    let carried: Buffer = Buffer.alloc(0)
    return new Promise((resolve) => {
      const scan = (chunk: Buffer): void => {
        const seen = Buffer.concat([carried, chunk])
        const at = seen.indexOf(marker)
        if (at < 0) {
          carried = seen.subarray(-marker.length)
          this.#remember(chunk)
          return
        }
        source.off('data', scan)
        this.#remember(seen.subarray(carried.length, at))
        this.#onNoise = undefined
        this.stdout.write(seen.subarray(at + marker.length))
        source.pipe(this.stdout, { end: false })
        resolve(true)
      }
      source.on('data', scan)
    })
  }

  async #relayStderr(): Promise<void> {
    const source = this.#child.stderr
    let running = true
    source.on('data', (chunk: Buffer) => {
      this.#remember(chunk)
      const unread = this.stderr.readableFlowing === null
      if (this.stderr.destroyed || (unread && this.stderr.writableNeedDrain)) return
      if (!this.stderr.write(chunk) && !unread && running) source.pause()
    })
    this.stderr.on('drain', () => source.resume()).on('close', () => source.resume())
    const closed = new Promise((resolve) => source.once('close', resolve))

    await this.exited
    running = false
    source.resume()
    // The extra turn of the loop reads what is in the pipe even if this process was starved.
    const timer = setTimeout(() => setImmediate(() => source.destroy()), STDERR_DRAIN_MS)
    await closed
    clearTimeout(timer)
    this.stderr.end()
  }

  #remember(chunk: Buffer): void {
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES)
    this.#onNoise?.()
  }
}
