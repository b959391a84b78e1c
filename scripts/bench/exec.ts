// One command on 100 machines, and kept jobs, at a 40 ms round trip, beside ssh over open ControlMasters.
import assert from 'node:assert/strict'
import { execOnAll } from '../../src/exec/exec.ts'
import { succeeded } from '../../src/exec/results.ts'
import { machineTarget, reach } from '../../src/exec/target.ts'
import { waitForJob } from '../../src/jobs/follow.ts'
import { KeptJobs } from '../../src/jobs/jobs.ts'
import { jobsFolder } from '../../src/jobs/posix/call.ts'
import { Machines } from '../../src/machines/registry.ts'
import type { World } from '../../src/world/world.ts'
import { Worlds } from '../../src/world/worlds.ts'
import { mustRun, tempFolder } from '../../test/support/basics.ts'
import { startMachine, type TestMachine } from '../../test/support/machine.ts'
import { median, printTable } from './support/report.ts'

const MACHINE_COUNT = 100
const RUNS = 7

type Row = Record<string, string | number>
/** ssh's command line up to the remote command, over the ControlMaster of that name. */
type Ssh = (master: string) => string[]

export async function bench(): Promise<void> {
  const remote = await startMachine({ roundTripMs: 40, sshdConfig: 'MaxStartups 200' })
  const [machines, worlds] = [new Machines(tempFolder('bench')), new Worlds()]
  const sockets = tempFolder('masters')
  const ssh: Ssh = (master) => [
    'ssh',
    '-n',
    ...remote.sshArgs,
    '-S',
    `${sockets}/${master}`,
    remote.name,
  ]
  const fleet: World[] = []
  for (let number = 0; number < MACHINE_COUNT; number++) {
    fleet.push(
      worlds.get(await machines.add(`m${number}`, { login: remote.name, sshArgs: remote.sshArgs })),
    )
  }
  await Promise.all(
    fleet.map(async (world) => {
      await reach(world)
      await world.account()
      await mustRun(
        ssh(world.machine.name).toSpliced(1, 0, '-M', '-o', 'ControlPersist=yes').concat('true'),
      )
    }),
  )
  const rows = [await manyMachines(fleet, ssh), ...(await keptJobs(remote, fleet[0]!, ssh))]
  printTable(
    `Commands and kept jobs at 40 ms (median ms of ${RUNS}, with no pause between runs)`,
    rows,
  )
  await worlds.closeAll()
  await remote.stop()
}

function manyMachines(fleet: World[], ssh: Ssh): Promise<Row> {
  const targets = fleet.map((world) => machineTarget(world))
  const input = fleet.map(({ machine }) => machine.name).join('\n')
  const limits = { timeoutMs: 60_000, maxBytes: 32_000 }
  return compare(
    `one command on ${fleet.length} machines`,
    async () => assert.ok((await execOnAll(targets, 'uname -n', limits)).every(succeeded)),
    () =>
      mustRun(['xargs', '-P', String(fleet.length), '-I{}', ...ssh('{}'), 'uname -n'], { input }),
  )
}

async function keptJobs(remote: TestMachine, world: World, ssh: Ssh): Promise<Row[]> {
  const jobs = new KeptJobs(world)
  const folder = jobsFolder(await world.connect())
  const cwd = remote.workspace
  const byHand = (command: string) => () => mustRun([...ssh(world.machine.name), command])
  await jobs.start({ name: 'loud', command: 'yes step 1 loss 0.25 | head -c 1000000000', cwd })
  await waitForJob(world, 'loud', { signal: AbortSignal.timeout(600_000), timeoutMs: undefined })
  await remote.sh(`cd ${folder}; for n in $(seq 200); do mkdir $n; cp loud/[!l]* $n; done`)
  let started = 0
  return [
    await compare(
      'start a job',
      () => jobs.start({ name: `job-${started++}`, command: 'sleep 1', cwd }),
      byHand('nohup sleep 1 >log 2>&1 &'),
    ),
    await compare(
      'list 200 jobs',
      async () => assert.ok((await jobs.list()).length > 200),
      byHand(`cat ${folder}/*/job.json`),
    ),
    await compare(
      'the last 16 kB of 1 GB of output',
      async () => assert.equal((await jobs.log('loud', -16_000, 16_000)).total, 1e9),
      byHand(`tail -c 16000 ${folder}/loud/log.0`),
    ),
  ]
}

async function compare(work: string, ...contenders: (() => Promise<unknown>)[]): Promise<Row> {
  const medians: number[] = []
  for (const contender of contenders) {
    const times: number[] = []
    while (times.length < RUNS) {
      const start = performance.now()
      await contender()
      times.push(performance.now() - start)
    }
    medians.push(median(times))
  }
  return { work, ours: medians[0]!, 'ssh by hand': medians[1]! }
}
