// A seeded fault run: many sessions of one `dsh web` work on a machine whose link keeps failing.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { waitFor } from '../test/support/basics.ts'
import { createDsh } from '../test/support/dsh.ts'
import { startMachine } from '../test/support/machine.ts'
import type { Agent } from '../test/support/model.ts'
import { Random } from '../test/support/random.ts'
import { REMOTES } from '../test/support/remotes.ts'
import { FAULTS } from './soak/faults.ts'
import { FUSE_MOUNT, SMALL_DISKS, SPELLS, type Stage } from './soak/spells.ts'
import { KEPT_JOB_RECORDS, LOGS, Worker } from './soak/worker.ts'

const { values } = parseArgs({
  options: {
    operations: { type: 'string', default: '1000' },
    faults: { type: 'string', default: '100' },
    sessions: { type: 'string', default: '32' },
    seed: { type: 'string', default: '1' },
    remote: { type: 'string', default: 'gnu' },
  },
})
const [operations, faults, sessions, seed] = (
  ['operations', 'faults', 'sessions', 'seed'] as const
).map((name) => {
  assert.match(values[name], /^\d+$/, `--${name} takes a whole number`)
  return Number(values[name])
}) as [number, number, number, number]
const remote = REMOTES[values.remote]
assert(remote, `--remote is one of: ${Object.keys(REMOTES).join(', ')}`)
// PowerShell keeps no jobs, and answers one request at a time, so a hung mount holds up all.
const hasSh = values.remote !== 'powershell'

const machine = await startMachine({
  ...remote.options,
  roundTripMs: 10,
  setup: `${remote.options.setup ?? ''}\n${FUSE_MOUNT}`,
  mounts: { ...SMALL_DISKS, [LOGS]: 'size=8m' },
})
const dsh = await createDsh({ machines: [machine] })
const names = Array.from({ length: sessions }, (_, index) => `file${index}`)
const workers = names.map(
  (name, index) => new Worker(name, machine, new Random(seed * 1000 + index), { keepsJobs: hasSh }),
)
for (const worker of workers) await worker.prepare()

const web = await dsh.web({ workspace: `${machine.name}:${machine.workspace}` })
const anchor = await waitFor(
  'the workspace',
  async () => (await web.rpc('workspace.list')).items[0]?.path,
)
console.log(`Seed ${seed}: ${operations} operations in ${sessions} sessions, ${faults} faults.`)

const outcomes = { done: 0, failed: 0, unknown: 0 }
const injected: Record<string, number> = {}
const finished = (): number => outcomes.done + outcomes.failed + outcomes.unknown
let faultsOver = false

// A torn file could be whole again by the time its own session looks.
const watcher = setInterval(() => workers.forEach((worker) => worker.checkFile()), 25)
await Promise.all([
  Promise.all([injectFaults(), castSpells()]).then(() => (faultsOver = true)),
  ...workers.map(async (worker) =>
    web.turn(await web.session(anchor), (agent) => work(worker, agent)),
  ),
])
const { code, stderr } = await web.stop()
clearInterval(watcher)
console.log('Faults:', injected, '\nOperations:', outcomes, `\nLogins: ${machine.loginCount()}`)

assert.equal(code, 0, `dsh did not exit cleanly\n${stderr}`)
assert(outcomes.done >= finished() / 4, 'Too few operations worked to show anything')
await machine.assertClean(remote.litter, KEPT_JOB_RECORDS)
for (const worker of workers) {
  worker.checkFile()
  worker.checkCommands()
}
const inWorkspace = readdirSync(machine.rootOnHub + machine.workspace)
assert.deepEqual(inWorkspace.toSorted(), [...names, 'logs'].toSorted(), 'Left in the workspace')
assert.deepEqual(dsh.processes(), [], 'Left running on the hub')
assert.deepEqual(dsh.leftoverFiles(), [], 'Left on the hub')
await machine.stop()
console.log('OK: no torn or lost write, no command run twice, nothing left behind, no crash.')

async function work(worker: Worker, agent: Agent): Promise<void> {
  await worker.settle(agent)
  while (finished() < operations || !faultsOver) {
    const outcome = await worker.operate(agent)
    outcomes[outcome]++
    if (outcome !== 'done') await worker.settle(agent)
  }
}

/** Spread over the run, and each only once work goes on again, so that it has something to hit. */
async function injectFaults(): Promise<void> {
  const random = new Random(seed)
  for (let fault = 1; fault <= faults; fault++) {
    const doneBefore = outcomes.done
    await progress((fault / (faults + 1)) * operations)
    await waitFor('an operation to work', () => outcomes.done > doneBefore, 120_000)
    const [name, inject] = random.pick(Object.entries(FAULTS))
    injected[name] = (injected[name] ?? 0) + 1
    await inject(machine, dsh, random)
  }
}

async function castSpells(): Promise<void> {
  const bystander = await web.session(anchor)
  const stage: Stage = {
    machine,
    share: (fraction) => progress(finished() + fraction * operations),
    bystander: (script) => web.turn(bystander, script),
  }
  for (const [name, spell] of Object.entries(SPELLS)) {
    if (name === 'hung mount' && !hasSh) continue
    const doneBefore = outcomes.done
    await waitFor('work to go on', () => outcomes.done > doneBefore + 0.05 * operations, 300_000)
    await spell(stage)
    injected[name] = 1
  }
}

async function progress(count: number): Promise<void> {
  await waitFor(`${count} operations`, () => finished() >= count, 600_000)
}
