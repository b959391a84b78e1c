import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { toBytes, type Bytes } from '../../bytes.ts'
import type { World } from '../../world/world.ts'
import { ByteReader } from '../byte-reader.ts'
import { compressing, decoded, encoded, type Codec } from './codecs.ts'
import { Flow, pacedDown, pacedUp } from './flow.ts'
import type { CopyScript, ScriptEnding } from './script.ts'
import { entering, inputOf, packedInputOf, quote } from './shell-line.ts'
import { Stripes } from './stripes.ts'

const MIB = 1024 * 1024
/** Up to these, the lane's encoding costs less than the round trips that open a channel. */
const MAX_LANE_UPLOAD_BYTES = 2 * MIB
const MAX_LANE_DOWNLOAD_BYTES = 2 * MIB
/** A reply waits whole on the machine's disk, and then in the hub's memory. */
const MAX_REPLY_BYTES = 64 * MIB
const MAX_RECEIPT_BYTES = 32 * MIB
/** Up to this, compressing thoroughly takes about 0.1 s, and saves more on a narrow link. */
const MAX_THOROUGH_BYTES = 8 * MIB
/** From here on, the speed of the codec and of one channel can be what limits a copy. */
const LARGE_BYTES = 64 * MIB

export interface WireLoad {
  bytes: number
  /** Whether it is compressed already. */
  isPacked?: boolean | undefined
}

export interface Download {
  bytes: AsyncIterable<Buffer>
  ended: Promise<ScriptEnding>
  stop: () => void
}

/** Carries bytes to and from a machine by whichever way suits their size. */
export class Wire {
  /** What the machine has been found to have: see list.sh. */
  abilities: string[] = []
  readonly #world: World
  readonly #script: CopyScript
  #roundTripMs: Promise<number> | undefined

  constructor(world: World, script: CopyScript) {
    this.#world = world
    this.#script = script
  }

  /** The output of `command`, run in the folder `root`. */
  async download(root: string, command: Bytes, load: WireLoad): Promise<Download> {
    const isSmall = load.bytes <= MAX_LANE_DOWNLOAD_BYTES
    // The files may have grown too large for the lane since they were listed.
    const onLane = isSmall ? await this.downloadOnLane(root, command, load) : undefined
    if (onLane) return onLane
    const codec = await this.#codecFor(load)
    const [enter, producer] = [entering(root), compressing(command, codec)]
    const stripes = await this.#stripesFor(load, 'down')
    const main = this.#script.open({ steps: 'read' })
    const stop = (): void => {
      main.stop()
      void stripes?.close()
    }
    if (!this.abilities.includes('blocks')) {
      main.stdin.end(inputOf([enter, producer]))
      return { bytes: decoded(main.stdout, codec), ended: main.ended, stop }
    }
    const pipes = stripes?.pipes.map((pipe) => quote(toBytes(pipe))) ?? []
    main.stdin.write(packedInputOf([enter, 'exec 8<&0', `${producer} | deal ${pipes.join(' ')}`]))
    if (stripes) {
      main.stdout.resume()
      // They would otherwise wait for ever for a program that did not start.
      main.ended.then(({ failed }) => failed && stop(), stop)
    }
    const sources = stripes?.readers ?? [new ByteReader(main.stdout)]
    const bytes = pacedDown(sources, main.stdin, new Flow(await this.#measure()))
    return { bytes: decoded(bytes, codec), ended: main.ended, stop }
  }

  /** Undefined if the output is too large for a reply. */
  async downloadOnLane(
    root: string,
    command: Bytes,
    load: WireLoad,
  ): Promise<Download | undefined> {
    if (load.bytes > 4 * MAX_REPLY_BYTES) return undefined
    const codec = await this.#codecFor(load)
    const input = inputOf([entering(root), compressing(command, codec)])
    const { stdout, ...ending } = await this.#script.run({ steps: 'read' }, input, MAX_REPLY_BYTES)
    return stdout && { bytes: decoded([stdout], codec), ended: Promise.resolve(ending), stop() {} }
  }

  /** Runs steps that read `archive`. If that throws, so does this, once the far side has ended. */
  async upload(
    steps: Bytes[],
    archive: AsyncIterable<Buffer>,
    load: WireLoad,
  ): Promise<ScriptEnding & { stdout?: Buffer }> {
    const codec = await this.#codecFor(load)
    const head = inputOf(steps)
    let sourceFailure: { error: unknown } | undefined
    // A failing source only ends the input: the far side then finds the archive cut, and cleans up.
    async function* input(): AsyncGenerator<Buffer> {
      yield head
      try {
        yield* archive
      } catch (error) {
        sourceFailure = { error }
      }
    }
    const source = input()
    const bytes = encoded(source, codec)
    if (load.bytes <= MAX_LANE_UPLOAD_BYTES) {
      const whole = await buffer(bytes)
      if (sourceFailure) throw sourceFailure.error
      return this.#script.run({ steps: 'write', codec }, whole, MAX_RECEIPT_BYTES)
    }
    // The sandbox hides the folder that holds the pipes.
    const stripes = this.#script.isConfined ? undefined : await this.#stripesFor(load, 'up')
    const main = this.#script.open({ steps: 'write', codec, pipes: stripes?.pipes })
    const sink = stripes?.dealer() ?? main.stdin
    const receipt = new ByteReader(main.stdout).take(MAX_RECEIPT_BYTES)
    receipt.catch(() => {})
    try {
      const flow = new Flow(await this.#measure())
      const ping = (): Promise<number> => this.#world.link.ping()
      // The sink breaks only when the far side has failed, and `ended` says why.
      pipeline(pacedUp(bytes, flow, ping), sink).catch(() => sink.destroy())
      const ending = await main.ended
      if (sourceFailure) throw sourceFailure.error
      return ending.failed ? ending : { ...ending, stdout: await receipt }
    } finally {
      // The source may hold a file open, or a channel to another machine.
      void source.return(undefined)
      sink.destroy()
      main.stop()
      await stripes?.close()
    }
  }

  async #codecFor({ bytes, isPacked }: WireLoad): Promise<Codec | undefined> {
    if (isPacked) return undefined
    const program = this.abilities.includes('zstd') ? 'zstd' : 'gzip'
    if (bytes <= MAX_THOROUGH_BYTES) return { program, level: 7 }
    if (bytes < LARGE_BYTES) return { program, level: (await this.#world.link.isFar()) ? 7 : 3 }
    // gzip is slower than a fast network.
    return program === 'zstd' || (await this.#world.link.isFar())
      ? { program, level: 1 }
      : undefined
  }

  async #stripesFor({ bytes }: WireLoad, direction: 'up' | 'down'): Promise<Stripes | undefined> {
    const { stateDir } = this.#world.link.facts!
    const isPossible = this.abilities.includes('blocks') && stateDir !== undefined
    if (!isPossible || bytes < LARGE_BYTES || !(await this.#world.link.isFar())) return undefined
    return Stripes.open(this.#script, stateDir, direction)
  }

  #measure(): Promise<number> {
    return (this.#roundTripMs ??= this.#world.link.ping())
  }
}
