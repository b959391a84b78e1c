import type { Readable, Writable } from 'node:stream'
import { toText, type Bytes } from '../../bytes.ts'
import { LinkError } from '../../link/errors.ts'
import { packagedScript } from '../../packaged.ts'
import { printable } from '../../printable.ts'
import type { Policy } from '../../world/policy.ts'
import type { World } from '../../world/world.ts'
import { CopyCut } from '../drops.ts'
import type { Codec } from './codecs.ts'

const MAX_ERROR_BYTES = 1024 * 1024

/** Which file of steps a run needs, and how its input arrives. */
export interface ScriptStart {
  steps: 'list' | 'read' | 'write'
  codec?: Codec | undefined
  pipes?: string[] | undefined
}

export interface ScriptEnding {
  failed: boolean
  /** Lines of stderr. */
  errors: Bytes[]
}

export interface OpenScript {
  stdin: Writable
  stdout: Readable
  ended: Promise<ScriptEnding>
  stop(): void
}

/** Runs the far side of a copy: over the lane, or over a channel of its own for bulk bytes. */
export class CopyScript {
  readonly #world: World
  readonly #tools: string
  readonly #policy: Policy | undefined
  readonly #signal: AbortSignal | undefined

  /** @param policy Confines the steps that write. */
  constructor(world: World, tools: string, policy?: Policy, signal?: AbortSignal) {
    this.#world = world
    this.#tools = tools
    this.#policy = policy
    this.#signal = signal
  }

  get machine(): string {
    return this.#world.machine.name
  }

  get isConfined(): boolean {
    return this.#policy !== undefined
  }

  /** One round trip. `stdout` is undefined if there was more than `maxBytes` of it. */
  async run(
    start: ScriptStart,
    stdin: Buffer,
    maxBytes: number,
  ): Promise<ScriptEnding & { stdout?: Buffer }> {
    const options = { ...this.#optionsFor(start), stdin, maxBytes }
    const result = await this.#asCopy(this.#world.processes.run(this.#argvOf(start), options))
    this.#signal?.throwIfAborted()
    const ending = { failed: result.exitCode !== 0, errors: linesOf(result.stderr) }
    return result.truncated ? ending : { ...ending, stdout: result.stdout }
  }

  open(start: ScriptStart): OpenScript {
    const process = this.#world.processes.spawn({
      ...this.#optionsFor(start),
      argv: this.#argvOf(start),
      cwd: '/',
      stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: MAX_ERROR_BYTES } },
      graceMs: 5000,
    })
    const ended = this.#asCopy(process.done, () => process.waitForExit(this.#signal)).then(
      ({ exitCode }) => {
        this.#signal?.throwIfAborted()
        return { failed: exitCode !== 0, errors: linesOf(process.collected.stderr!.bytes()) }
      },
    )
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

  errorOf({ errors }: ScriptEnding): Error {
    const lines = errors.slice(0, 3).map((line) => printable(toText(line)))
    const reason = lines.join('; ').slice(0, 1000) || 'the copy was cut short'
    return new Error(`On ${this.machine}: ${reason}`)
  }

  /** Whoever copies has run no command, and a copy that is cut leaves no doubt. */
  async #asCopy<Result>(
    running: Promise<Result>,
    tidied?: () => Promise<unknown>,
  ): Promise<Result> {
    try {
      return await running
    } catch (error) {
      if (!(error instanceof LinkError && error.code === 'command-outcome-unknown')) throw error
      throw new CopyCut(this.machine, tidied?.())
    }
  }

  #argvOf({ steps, codec, pipes = [] }: ScriptStart): string[] {
    const text = [steps, 'common'].map((file) => packagedScript(`src/transfer/posix/${file}.sh`))
    return ['sh', '-c', text.join(''), 'farhand', this.#tools, codec?.program ?? 'none', ...pipes]
  }

  #optionsFor({ steps }: ScriptStart): { signal?: AbortSignal; policy?: Policy } {
    return {
      ...(this.#signal && { signal: this.#signal }),
      ...(steps === 'write' && this.#policy && { policy: this.#policy }),
    }
  }
}

const linesOf = (bytes: Buffer): Bytes[] => bytes.toString('latin1').split('\n').filter(Boolean)
