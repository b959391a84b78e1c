// What the benchmarks of copies share: one machine at a 40 ms round trip, and rsync beside us.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Machines } from '../../../src/machines/registry.ts'
import type { Endpoint } from '../../../src/transfer/endpoint.ts'
import { Worlds } from '../../../src/world/worlds.ts'
import { mustRun, tempFolder } from '../../../test/support/basics.ts'
import { startMachine, type TestMachine } from '../../../test/support/machine.ts'
import { fileNeeds } from '../../../test/support/needs.ts'
import { Random } from '../../../test/support/random.ts'
import { median, printTable } from './report.ts'

export const NARROW_BITS_PER_SECOND: number = 5_000_000
const WORDS = 'const return import function value index await { } ( ) => \n'.split(' ')

export type RaceRow = Record<string, string | number>
type Contenders = Record<string, () => Promise<unknown>>

export interface CopyRig {
  remote: TestMachine
  /** The machine's name for the farhand command. */
  name: string
  at(this: void, path: string): Endpoint
  /** `rsync -a` over an open ControlMaster with `ssh -C`, and on an unlimited link without it too. */
  rsyncs(this: void, ends: () => [Endpoint, Endpoint]): Contenders
  /** The contenders take turns, so that a busy moment costs all alike. `reset` is not timed. */
  race(
    this: void,
    job: string,
    rounds: number,
    contenders: Contenders,
    reset?: () => unknown,
  ): Promise<RaceRow>
}

export const onHub = (path: string): Endpoint => ({ world: undefined, path })

export async function benchCopies(
  title: string,
  rowsOn: (rig: CopyRig) => Promise<RaceRow[]>,
): Promise<void> {
  fileNeeds('rsync', 'scp', 'zstd')
  process.env.DSH_HOME = tempFolder('bench')
  const remote = await startMachine({ roundTripMs: 40 })
  const { name, sshArgs, proxy } = remote
  const worlds = new Worlds()
  const sockets = tempFolder('masters')
  const ssh = (flag: string): string[] => ['ssh', ...sshArgs, '-S', `${sockets}/master${flag}`]
  const rsync = (flag: string, ends: Endpoint[]): Promise<unknown> => {
    const [from, to] = ends.map(({ world, path }) => (world ? `${name}:${path}` : path))
    return mustRun(['rsync', '-a', '-e', ssh(flag).join(' '), `${from}/`, to!])
  }
  try {
    const world = worlds.get(await new Machines().add(name, { login: name, sshArgs }))
    await world.account()
    for (const flag of ['-M', '-MC']) {
      await mustRun([...ssh(flag), flag, '-o', 'ControlPersist=yes', name, 'true'])
    }
    const rows = await rowsOn({
      remote,
      name,
      at: (path) => ({ world, path }),
      rsyncs: (ends) => ({
        'rsync, ssh -C': () => rsync('-MC', ends()),
        ...(proxy.bitsPerSecond === Infinity && { rsync: () => rsync('-M', ends()) }),
      }),
      race: (...args) => race(() => proxy.bytes.up + proxy.bytes.down, ...args),
    })
    printTable(`${title}, at a 40 ms round trip (medians)`, rows)
  } finally {
    await worlds.closeAll()
    // The peers' masters end with their server.
    await remote.stop()
  }
}

async function race(
  bytesSoFar: () => number,
  job: string,
  rounds: number,
  contenders: Contenders,
  reset?: () => unknown,
): Promise<RaceRow> {
  const samples: Record<string, number[]> = {}
  for (let round = 0; round < rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      await reset?.()
      const [startedAt, bytesBefore] = [performance.now(), bytesSoFar()]
      await contender()
      ;(samples[`${name}: ms`] ??= []).push(performance.now() - startedAt)
      ;(samples[`${name}: kB`] ??= []).push((bytesSoFar() - bytesBefore) / 1000)
    }
  }
  const medians = Object.entries(samples).map(([column, values]) => [column, median(values)])
  return { job, ...(Object.fromEntries(medians) as RaceRow) }
}

/** A new folder of files like source code, of 1.7 kB on average unless `maxWords` is given. */
export function sourceTree(count: number, maxWords: number = 600): string {
  const tree = tempFolder('source')
  const random = new Random(count)
  for (let index = 0; index < count; index++) {
    const folder = join(tree, `package${index % 10}`, `folder${Math.floor(index / 200)}`)
    mkdirSync(folder, { recursive: true })
    const words = Array.from({ length: random.int(20, maxWords) }, () =>
      random.chance(0.2) ? random.int(0, 1e6).toString(36) : random.pick(WORDS),
    )
    writeFileSync(join(folder, `file${index}.ts`), words.join(' '))
  }
  return tree
}
