// Steps through real dsh on a narrow link, beside the same work typed into `ssh -C`.
// ONLY picks rows by a regular expression.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { Anchors } from '../../src/dsh/anchors.ts'
import { Machines } from '../../src/machines/registry.ts'
import { createDsh, type TestDsh } from '../../test/support/dsh.ts'
import { FLAVOURS } from '../../test/support/machine-options.ts'
import type { TestMachine } from '../../test/support/machine.ts'
import type { Agent } from '../../test/support/model.ts'
import { median, printTable } from './support/report.ts'
import { bash, timeStep, type Step } from './support/timed.ts'
import { startFilledMachine } from './support/workspaces.ts'

const BITS_PER_SECOND = 5_000_000
const ROUND_TRIP_MS = 40
const RUNS = 3

const FILL = `mkdir -p .git logs hits tree new
echo small >small
awk 'BEGIN { srand(1); for (n = 1; n <= 210000; n++)
  printf "2026-01-04T10:%02d:%02d.%03dZ INFO worker-%d step=%d loss=%.5f lr=%.6f batch finished in %d ms\\n",
    n / 6000 % 60, n / 100 % 60, n % 1000, n % 8, n, rand(), rand() / 100, rand() * 900 }' >logs/train.log
head -c 470000 logs/train.log >medium.log
head -n 60000 logs/train.log | split -l 600 - hits/part
awk 'BEGIN { for (d = 1; d <= 100; d++) { system("mkdir tree/package" d); for (f = 1; f <= 30; f++) {
  path = "tree/package" d "/component" d * 37 + f ".ts"; print f >path; close(path) } } }'`
const FILL_HUGE = 'for n in $(seq 1 48); do cat logs/train.log; done >huge.log; wc -l huge.log'

interface Row extends Step {
  /** Runs on the machine before each try, such as a change that keeps a file out of memory. */
  prepare?: string
  byHand: string
  alsoWithoutRipgrep?: true
}

const readLines = (file_path: string, offset: number, limit: number): Row => ({
  prepare: `touch ${file_path}`,
  call: () => ['read', { file_path, offset, limit }],
  gives: new RegExp(`Showing lines ${offset}-${offset + limit - 1} of`),
  byHand: `sed -n '${offset},${offset + limit - 1}p;${offset + limit}q' ${file_path}; wc -l ${file_path}`,
})

const ROWS: Record<string, Row> = {
  'read 20 lines of 22 MB': readLines('logs/train.log', 100_000, 20),
  'read 20 lines of 1 GB': readLines('huge.log', 100_000, 20),
  'read 50 lines of 470 kB': readLines('medium.log', 1000, 50),
  'then another 50': {
    ...readLines('medium.log', 3000, 50),
    after: () => ['read', { file_path: 'medium.log', offset: 1000, limit: 50 }],
  },
  'print 22 MB': {
    call: () => bash('cat logs/train.log'),
    gives: /step=210000/,
    byHand: 'cat logs/train.log | tail -c 64000',
  },
  'grep, 60,000 matches': {
    call: () => ['grep', { pattern: 'finished', path: 'hits' }],
    gives: /of 60000 matches/,
    byHand: 'grep -rn finished hits',
    alsoWithoutRipgrep: true,
  },
  "grep past dsh's cap": {
    call: () => ['grep', { pattern: 'finished', path: 'logs' }],
    gives: /narrow pattern/,
    byHand: 'grep -rc finished logs',
    alsoWithoutRipgrep: true,
  },
  'glob 3,000 files': {
    call: () => ['glob', { pattern: '*.ts', path: 'tree' }],
    gives: /of 3000 paths/,
    byHand: "find tree -name '*.ts'",
  },
  'write a new file': {
    call: (run) => ['write', { file_path: `new/${run}.txt`, content: 'new\n' }],
    gives: /Created/,
    byHand: 'echo new >new/$$.txt',
  },
}

const SMALL_READ: Step = { call: () => ['read', { file_path: 'small' }], gives: /1: small/ }

type Cost = Record<'ms' | 'kB up' | 'kB down', number>

export async function bench(): Promise<void> {
  const chosen = Object.entries(ROWS).filter(([name]) => name.match(process.env.ONLY ?? ''))
  for (const flavour of ['gnu', 'no ripgrep'] as const) {
    const rows = chosen.filter(([, row]) => flavour === 'gnu' || row.alsoWithoutRipgrep)
    if (rows.length === 0) continue
    const needsHuge = rows.some(([, row]) => row.byHand.includes('huge.log'))
    const machine = await startFilledMachine(
      needsHuge ? `${FILL}\n${FILL_HUGE}` : FILL,
      FLAVOURS[flavour],
    )
    const dsh = await createDsh({ machines: [machine] })
    await inTwoSessions(dsh, machine, async (agent, other) => {
      const ssh = await openMaster(dsh, machine)
      Object.assign(machine.proxy, { bitsPerSecond: BITS_PER_SECOND, roundTripMs: ROUND_TRIP_MS })
      const idleMs = await timeStep(other, SMALL_READ, RUNS)
      const table = []
      for (const [step, row] of rows) {
        const byHand = await costOf(machine, row, () => ssh.run(row.byHand))
        table.push({
          step,
          ...(await costOfStep(machine, agent, row)),
          'by hand, ms': byHand.ms,
          'by hand, kB': byHand['kB up'] + byHand['kB down'],
          "another session's slowest read, ms": await slowestReadDuring(machine, row, agent, other),
        })
      }
      await ssh.close()
      const title = `${flavour}, 5 Mbit/s at 40 ms. An idle link's read takes ${idleMs.toFixed(0)} ms`
      printTable(title, table)
    })
    await machine.stop()
  }
}

async function inTwoSessions(
  dsh: TestDsh,
  machine: TestMachine,
  script: (agent: Agent, other: Agent) => Promise<void>,
): Promise<void> {
  const home = join(dsh.dshHome, 'farhand')
  const box = await new Machines(home).add('box', { login: machine.name })
  const anchor = new Anchors(home).create(box, machine.workspace)
  const web = await dsh.web()
  try {
    await web.turn(await web.session(anchor), async (agent) => {
      await agent.bash('true')
      await web.turn(await web.session(anchor), (other) => script(agent, other))
    })
  } finally {
    await web.stop()
  }
}

async function openMaster(dsh: TestDsh, { name, workspace }: TestMachine) {
  const options = ['-C', '-oControlMaster=auto', `-oControlPath=${dsh.tmp}/m`]
  const ssh = async (...args: string[]): Promise<void> => {
    const { code, stderr } = await dsh.run(['ssh', ...options, ...args])
    assert.equal(code, 0, stderr)
  }
  await ssh('-oControlPersist=600', name, 'true')
  return {
    run: (command: string) => ssh(name, `cd ${workspace}; ${command}`),
    close: () => ssh('-Oexit', name),
  }
}

function costOfStep(machine: TestMachine, agent: Agent, row: Row): Promise<Cost> {
  const { after, ...step } = row
  const first = after && (() => agent.call(...after(0)))
  return costOf(machine, row, () => timeStep(agent, step, 1), first)
}

/** Medians. The time is the one that `work` gives, or else its own. */
async function costOf(
  machine: TestMachine,
  { prepare }: Row,
  work: () => Promise<number | void>,
  first?: () => Promise<unknown>,
): Promise<Cost> {
  const { bytes } = machine.proxy
  const tries: Cost[] = []
  while (tries.length < RUNS) {
    if (prepare) await machine.sh(prepare)
    await first?.()
    const [{ up, down }, start] = [{ ...bytes }, performance.now()]
    const ms = (await work()) ?? performance.now() - start
    tries.push({ ms, 'kB up': (bytes.up - up) / 1000, 'kB down': (bytes.down - down) / 1000 })
  }
  const middle = (key: keyof Cost): number => median(tries.map((cost) => cost[key]))
  return { ms: middle('ms'), 'kB up': middle('kB up'), 'kB down': middle('kB down') }
}

async function slowestReadDuring(
  machine: TestMachine,
  row: Row,
  agent: Agent,
  other: Agent,
): Promise<number> {
  if (row.prepare) await machine.sh(row.prepare)
  const step = { running: true }
  const done = timeStep(agent, row, 1).finally(() => (step.running = false))
  const times: number[] = []
  while (step.running) times.push(await timeStep(other, SMALL_READ, 1))
  await done
  return Math.max(...times)
}
