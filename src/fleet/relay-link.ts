/** The hub's ssh connections to one relay. What the relay says is a stranger's text. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { removePath } from '../local-files.ts'
import { lastLine } from '../printable.ts'
import { Scratch } from '../ssh/scratch.ts'
import { FleetError } from './errors.ts'
import type { Relay } from './records.ts'

export interface Held {
  closed: Promise<void>
  close(): Promise<void>
}

interface Ssh {
  child: ChildProcessWithoutNullStreams
  /** Its last complaint, or undefined if it ended well. */
  ended: Promise<string | undefined>
}

/** Windows' ssh cannot share a connection. There each call logs in for itself. */
const CAN_SHARE = process.platform !== 'win32'
const DEADLINE_MS = 15_000
const PROBE_MS = 5000
const MAX_OUTPUT = 1 << 17

export class RelayLink {
  readonly #relay: Relay
  readonly #destination: string[]
  #scratch: Scratch | undefined
  #master: Promise<Held> | undefined
  #closed = false

  constructor(relay: Relay, destination: string[]) {
    this.#relay = relay
    this.#destination = destination
  }

  async connect(): Promise<void> {
    if (!this.#master) {
      this.#master = this.#openMaster()
      const forget = (): void => (this.#master = undefined)
      void this.#master.then(({ closed }) => closed).then(forget, forget)
    }
    await this.#master
  }

  async run(command: string, input = ''): Promise<string> {
    await this.connect()
    const { child, ended } = this.#spawn(this.#shared(), command)
    const deadline = setTimeout(() => child.kill('SIGKILL'), DEADLINE_MS)
    let output = ''
    child.stdout.on('data', (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(0, MAX_OUTPUT)
    })
    child.stdin.end(input)
    const complaint = await ended
    clearTimeout(deadline)
    if (complaint !== undefined) throw this.#error(complaint)
    return output
  }

  /** Opens the relay's join port, taking it from a connection that an earlier owner left. */
  async publish(joinPort: number, localPort: number): Promise<Held> {
    await this.run('takeover')
    return this.#hold(['-R', `*:${joinPort}:127.0.0.1:${localPort}`], 'hold-join-port')
  }

  /**
   * The round trip to the sshd behind a slot, or undefined if none answers. An sshd greets first
   * and rejects a bad greeting at once, so timing that leaves out the start of both programs.
   */
  async probe(slot: number): Promise<number | undefined> {
    await this.connect()
    const { child, ended } = this.#spawn([...this.#shared(), '-W', `127.77.0.1:${slot}`])
    const deadline = setTimeout(() => child.kill('SIGKILL'), PROBE_MS)
    let sentAt: number | undefined
    const answered = new Promise<void>((resolve) => {
      child.stdout.once('data', (greeting: Buffer) => {
        if (!greeting.toString('latin1').startsWith('SSH-2.0-')) return resolve()
        sentAt = performance.now()
        child.stdin.write('farhand probe\r\n')
        child.stdout.once('data', () => resolve())
      })
    })
    await Promise.race([answered, ended])
    clearTimeout(deadline)
    const roundTripMs = sentAt === undefined ? undefined : performance.now() - sentAt
    child.kill('SIGKILL')
    return roundTripMs
  }

  async close(): Promise<void> {
    this.#closed = true
    await this.#scratch?.dispose()
  }

  async #openMaster(): Promise<Held> {
    removePath(this.#socket())
    return this.#hold(CAN_SHARE ? ['-M', ...this.#shared()] : [], 'hold')
  }

  #shared(): string[] {
    return CAN_SHARE ? ['-S', this.#socket()] : []
  }

  #socket(): string {
    return `${this.#open().folder}/relay`
  }

  #open(): Scratch {
    if (this.#closed) throw new FleetError('fleet-closing')
    return (this.#scratch ??= new Scratch())
  }

  async #hold(options: string[], command: string): Promise<Held> {
    const { child, ended } = this.#spawn(options, command)
    const deadline = setTimeout(() => child.kill('SIGKILL'), DEADLINE_MS)
    const ready = new Promise<'ready'>((resolve) => child.stdout.on('data', () => resolve('ready')))
    const outcome = await Promise.race([ready, ended.then((complaint) => ({ complaint }))])
    clearTimeout(deadline)
    if (outcome !== 'ready') throw this.#error(outcome.complaint ?? 'it hung up')
    const closed = ended.then(() => {})
    return {
      closed,
      close() {
        child.kill()
        return closed
      },
    }
  }

  #spawn(options: string[], ...command: string[]): Ssh {
    const child = this.#open().spawnSsh([...options, ...this.#destination, ...command], process.env)
    let complaint = ''
    child.stdin.on('error', () => {})
    child.stderr.on('data', (chunk: Buffer) => {
      complaint = (complaint + chunk.toString()).slice(-1000)
    })
    // A master keeps the pipes of a client that was killed, so they would never close.
    child.on('exit', (_code, signal) => {
      if (signal) for (const pipe of [child.stdout, child.stderr]) pipe.destroy()
    })
    const ended = new Promise<string | undefined>((resolve) => {
      child.on('error', (error) => resolve(error.message))
      child.on('close', (code) =>
        resolve(code === 0 ? undefined : lastLine(complaint) || 'no answer'),
      )
    })
    return { child, ended }
  }

  #error(complaint: string): FleetError {
    const { name: relay, port } = this.#relay
    const refuses = /Host key|Permission denied \(/.test(complaint)
    const values = { relay, port, detail: complaint.replace(/\.$/, '') }
    return new FleetError(refuses ? 'fleet-relay-refuses' : 'fleet-relay-offline', values)
  }
}
