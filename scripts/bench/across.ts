// Copy, sync and exec at a 40 ms round trip, beside rsync, scp and ssh over open ControlMasters.
import assert from 'node:assert/strict'
import {
  appendFileSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Machines } from '../../src/machines/registry.ts'
import { copy } from '../../src/transfer/copy.ts'
import { execOnAll, machineTarget, succeeded } from '../../src/exec/exec.ts'
import { sync } from '../../src/transfer/sync.ts'
import type { World } from '../../src/world/world.ts'
import { Worlds } from '../../src/world/worlds.ts'
import { mustRun, run, tempFolder } from '../../test/support/basics.ts'
import { startMachine, type TestMachine } from '../../test/support/machine.ts'
import { fileNeeds } from '../../test/support/needs.ts'
import { buildPackage } from '../../test/support/plugin.ts'
import { Random } from '../../test/support/random.ts'
import { median, printTable } from './support/report.ts'

const ROUND_TRIP_MS = 40
const MACHINE_COUNT = 100
/** As between an agent's steps. In that time a machine starts its next job, and new files settle. */
const PAUSE_MS = 2500
const WORDS = 'const return import function value index await { } ( ) => \n'.split(' ')

type Row = Record<string, string | number>

interface Rig {
  remote: TestMachine
  world: World
  /** ssh's options for the peer's ControlMaster of that number. */
  over: (master: number) => string[]
}

export async function bench(): Promise<void> {
  fileNeeds('rsync', 'scp', 'zstd')
  process.env.DSH_HOME = tempFolder('bench')
  const remote = await startMachine({ roundTripMs: ROUND_TRIP_MS, sshdConfig: 'MaxStartups 200' })
  const machines = new Machines()
  const worlds = new Worlds()
  const sockets = tempFolder('masters')
  const over = (master: number): string[] => [
    ...remote.sshArgs,
    '-o',
    `ControlPath=${sockets}/${master}`,
  ]
  const connect = async (number: number): Promise<World> => {
    const world = worlds.get(
      await machines.add(`m${number}`, { login: remote.name, sshArgs: remote.sshArgs }),
    )
    await Promise.all([
      world.account(),
      mustRun(['ssh', ...over(number), '-M', '-o', 'ControlPersist=yes', remote.name, 'true']),
    ])
    return world
  }
  try {
    const rig = { remote, world: await connect(0), over }
    const rows = [
      ...(await smallFiles(rig, 300)),
      ...(await smallFiles(rig, 10_000)),
      ...(await withoutZstd(rig)),
      ...(await largeFile(rig)),
    ]
    const fleet = [rig.world]
    while (fleet.length < MACHINE_COUNT) {
      const numbers = Array.from(
        { length: Math.min(9, MACHINE_COUNT - fleet.length) },
        (_, at) => fleet.length + at,
      )
      fleet.push(...(await Promise.all(numbers.map(connect))))
    }
    rows.push(...(await manyMachines(rig, fleet)))
    printTable(`Across machines, at a ${ROUND_TRIP_MS} ms round trip (medians)`, rows)
  } finally {
    await worlds.closeAll()
    // The peer's masters end with their server.
    await remote.stop()
  }
}

/** Takes turns, so that a busy moment costs both alike. `reset` is not timed. */
async function race(
  job: string,
  rounds: number,
  peerName: string,
  {
    ours,
    peer,
    reset,
  }: Record<'ours' | 'peer', () => Promise<unknown>> & { reset?: () => unknown },
  clock = (): number => performance.now(),
): Promise<Row> {
  const times: [number[], number[]] = [[], []]
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of [ours, peer].entries()) {
      await reset?.()
      const startedAt = clock()
      await contender()
      times[index]!.push(clock() - startedAt)
    }
  }
  const [mine, theirs] = times.map(median) as [number, number]
  return {
    job,
    'farhand, ms': mine,
    peer: peerName,
    'peer, ms': theirs,
    'times as fast': (theirs / mine).toFixed(2),
  }
}

async function withoutZstd(rig: Rig): Promise<Row[]> {
  const rename = (from: string, to: string): Promise<string> =>
    rig.remote.sh(`mv /usr/bin/${from} /usr/bin/${to}`, { root: true })
  await rename('zstd', 'hidden')
  return smallFiles(rig, 10_000, ', no zstd').finally(() => rename('hidden', 'zstd'))
}

async function smallFiles(
  { remote, world, over }: Rig,
  count: number,
  variant: string = '',
): Promise<Row[]> {
  const source = tempFolder('source')
  const random = new Random(count)
  for (let index = 0; index < count; index++) {
    const folder = join(source, `package${index % 10}`, `folder${Math.floor(index / 200)}`)
    mkdirSync(folder, { recursive: true })
    const words = Array.from({ length: random.int(20, 600) }, () =>
      random.chance(0.2) ? random.int(0, 1e6).toString(36) : random.pick(WORDS),
    )
    writeFileSync(join(folder, `file${index}.ts`), words.join(' '))
  }
  const far = '/srv/app/tree'
  let back = ''
  const [here, there] = [
    { world: undefined, path: source },
    { world, path: far },
  ]
  const rsync = (from: string, to: string) => () =>
    mustRun(['rsync', '-a', '-e', ['ssh', ...over(0)].join(' '), `${from}/`, to])
  const push = rsync(source, `${remote.name}:${far}`)
  const files = `${count.toLocaleString('en')} small files${variant}`

  const up = await race(`${files}, up`, 9, 'rsync -a', {
    ours: async () => assert.ok((await copy(here, there)).sent.length > count),
    peer: push,
    reset: () => remote.sh(`rm -rf ${far}`),
  })
  await sleep(PAUSE_MS)
  const down = await race(`${files}, down`, 9, 'rsync -a', {
    ours: async () =>
      assert.ok((await copy(there, { world: undefined, path: back })).sent.length > count),
    peer: () => rsync(`${remote.name}:${far}`, back)(),
    // Not by deleting the last copy: ext4 would then pass over each of its inodes for every new file.
    reset: () => (back = join(tempFolder('back'), 'tree')),
  })
  if (count < 10_000 || variant) return [up, down]
  const unchanged = await race(`${files}, unchanged: cp`, 7, 'rsync -a', {
    ours: async () => assert.deepEqual((await copy(here, there)).sent, []),
    peer: push,
  })
  await sync(here, there)
  const synced = await race(`${files}, unchanged: sync`, 7, 'rsync -a', {
    ours: async () => assert.deepEqual((await sync(here, there)).pushed.sent, []),
    peer: push,
  })
  const fifth = globSync('*/*/*', { cwd: source }).filter((_, index) => index % 5 === 0)
  const updated = await race(`${files}, a fifth changed`, 5, 'rsync -a', {
    ours: async () => assert.equal((await copy(here, there)).sent.length, fifth.length),
    peer: push,
    reset: () => fifth.forEach((name) => appendFileSync(join(source, name), '\n')),
  })
  return [up, down, unchanged, synced, updated]
}

/** Through the farhand command, whose memory can be told from the benchmark's. Both log in. */
async function largeFile({ remote }: Rig): Promise<Row[]> {
  const folder = tempFolder('large')
  await buildPackage(folder, ['command'])
  const [here, far] = [join(folder, 'large'), '/srv/app/large']
  await mustRun(['sh', '-c', 'head -c 1000000000 /dev/urandom >"$0"', here])
  const compare = async (
    job: string,
    ends: (machine: string) => string[],
    reset: () => unknown,
  ): Promise<Row> => {
    let peakKb = 0
    const ours = async (): Promise<void> => {
      const running = run([process.execPath, join(folder, 'dist/farhand.js'), 'cp', ...ends('m0')])
      const watch = setInterval(() => (peakKb = Math.max(peakKb, peakKbOf(running.pid))), 100)
      const { code, stderr } = await running.finally(() => clearInterval(watch))
      assert.equal(code, 0, stderr)
    }
    const peer = () => mustRun(['scp', ...remote.sshArgs, ...ends(remote.name)])
    return {
      ...(await race(job, 1, 'scp', { ours, peer, reset })),
      'peak memory, MB': (peakKb * 1024) / 1e6,
    }
  }
  const up = await compare(
    '1 GB, up',
    (name) => [here, `${name}:${far}`],
    () => remote.sh(`rm -f ${far}`),
  )
  const down = await compare(
    '1 GB, down',
    (name) => [`${name}:${far}`, here],
    () => rmSync(here),
  )
  await remote.sh(`rm ${far}`)
  return [up, down]
}

function peakKbOf(pid: number): number {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0)
  } catch {
    return 0 // It has just ended.
  }
}

async function manyMachines({ remote, over }: Rig, fleet: World[]): Promise<Row[]> {
  const command = 'uname -n'
  const targets = fleet.map((world) => machineTarget(world))
  const ssh = [
    'ssh',
    '-n',
    ...over(0).map((word) => word.replace(/\/0$/, '/{}')),
    remote.name,
    command,
  ]
  const contenders = {
    async ours() {
      const results = await execOnAll(targets, command, { timeoutMs: 60_000, maxBytes: 32_000 })
      assert.ok(results.every(succeeded))
    },
    peer: () =>
      mustRun(['xargs', '-P', String(fleet.length), '-I{}', ...ssh], {
        input: [...fleet.keys()].join('\n'),
      }),
  }
  const afterAPause = { ...contenders, reset: () => sleep(PAUSE_MS) }
  const afterAnother = { ...contenders, reset: () => sleep(PAUSE_MS).then(() => contenders.ours()) }
  const job = `one command on ${fleet.length} machines`
  const peerName = `ssh under xargs -P ${fleet.length}`
  return [
    await race(job, 9, peerName, afterAPause),
    await race(`${job}, straight after another`, 5, peerName, afterAnother),
    // Here all the machines share the hub's cores, which real ones do not.
    await race(`${job}: CPU on the hub`, 5, peerName, afterAPause, hubCpuMs),
  ]
}

/** Of this process, its finished children, and every ssh client. The proxy's share is in it too. */
function hubCpuMs(): number {
  const clients = readdirSync('/proc').map((pid) => {
    try {
      if (readFileSync(`/proc/${pid}/comm`, 'utf8') !== 'ssh\n') return 0
      return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6
    } catch {
      return 0 // Not a process, or no longer one.
    }
  })
  const ownTicks = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ').slice(11, 15)
  return [...clients, ...ownTicks.map((ticks) => Number(ticks) * 10)].reduce((a, b) => a + b)
}
