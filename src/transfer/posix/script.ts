import type { Readable, Writable } from 'node:stream'
import { packagedText } from '../../packaged.ts'
import { printable } from '../../printable.ts'
import type { Policy } from '../../world/policy.ts'
import { toText } from '../../bytes.ts'
import type { World } from '../../world/world.ts'

const MAX_ERROR_BYTES = 1024 * 1024

export interface Call {
  action: 'scan' | 'sample' | 'digest' | 'pack' | 'unpack' | 'stripe'
  args: string[]
  signal: AbortSignal | undefined
}

export interface Ending {
  failed: boolean
  /** Lines of stderr, as latin1. */
  errors: string[]
}

/** Runs copy.sh on a machine: over the lane, or over a channel of its own for bulk bytes. */
export class CopyScript {
  readonly #world: World
  readonly #argv: string[]
  readonly #policy: Policy | undefined

  /** @param policy Confines `unpack`, the one action that writes. */
  constructor(world: World, tools: string, policy: Policy | undefined) {
    this.#world = world
    this.#argv = ['sh', '-c', packagedText('src/transfer/posix/copy.sh'), 'farhand', tools]
    this.#policy = policy
  }

  get machine(): string {
    return this.#world.machine.name
  }

  get isConfined(): boolean {
    return this.#policy !== undefined
  }

  /** One round trip. `stdout` is undefined if there was more than `maxBytes` of it. */
  async run(
    call: Call,
    stdin: Buffer | undefined,
    maxBytes: number,
  ): Promise<Ending & { stdout?: Buffer }> {
    const { argv, ...options } = this.#specOf(call)
    const result = await this.#world.processes.run(argv, { ...options, stdin, maxBytes })
    call.signal?.throwIfAborted()
    const ending = { failed: result.exitCode !== 0, errors: linesOf(result.stderr) }
    return result.truncated ? ending : { ...ending, stdout: result.stdout }
  }

  open(call: Call): OpenScript {
    const process = this.#world.processes.spawn({
      ...this.#specOf(call),
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: MAX_ERROR_BYTES } },
      graceMs: 5000,
    })
    const ended = process.done.then(({ exitCode }) => {
      call.signal?.throwIfAborted()
      return { failed: exitCode !== 0, errors: linesOf(process.collected.stderr!.bytes()) }
    })
    // Callers look at it once the streams have settled, and it tells why they failed.
    ended.catch(() => {})

    return {
      stdin: process.stdin!,
      stdout: process.stdout!,
      ended,
      stop() {
        process.terminate()
        // Unread output would keep the channel open.
        process.stdout!.destroy()
      },
    }
  }

  errorOf({ errors }: Ending): Error {
    const lines = errors.slice(0, 3).map((line) => printable(toText(line)))
    const reason = lines.join('; ').slice(0, 1000) || 'the copy was cut short'
    return new Error(`On ${this.machine}: ${reason}`)
  }

  #specOf({ action, args, signal }: Call): ScriptSpec {
    return {
      argv: [...this.#argv, action, ...args],
      cwd: '/',
      ...(signal && { signal }),
      ...(action === 'unpack' && this.#policy && { policy: this.#policy }),
    }
  }
}

export interface OpenScript {
  stdin: Writable
  stdout: Readable
  ended: Promise<Ending>
  stop(): void
}

interface ScriptSpec {
  argv: string[]
  cwd: string
  signal?: AbortSignal
  policy?: Policy
}

const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').split('\n').filter(Boolean)
