// Small agent steps through real dsh, beside stock dsh on a local copy.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { createDsh, type LaunchOptions, type TestDsh } from '../../test/support/dsh.ts'
import type { TestMachine } from '../../test/support/machine.ts'
import type { Agent } from '../../test/support/model.ts'
import { REMOTES } from '../../test/support/remotes.ts'
import type { Rival } from '../bench.ts'
import { printTable } from './support/report.ts'
import { bash, editOf, timeStep, type Step } from './support/timed.ts'
import { filledStockDsh, startFilledMachine } from './support/workspaces.ts'

const RUNS_BY_ROUND_TRIP = new Map([
  [0, 15],
  [40, 9],
  [150, 5],
])
/** The goal is stated for this link, and another plugin may take seconds a step. */
const RIVAL_RUNS = new Map([[40, 3]])
const DEEP = 'a/b/c/d/e/f/g/h'
const FILL = `mkdir -p .git src/lib ${DEEP}
echo 'Be brief.' >AGENTS.md
for n in $(seq 1 50); do seq 1 60 | sed "s/^/export const value$n = /" >src/lib/file$n.ts; done
echo '// needle' >>src/lib/file7.ts
echo marker | cat - src/lib/file1.ts >src/lib/edited.ts
cp src/lib/file1.ts ${DEEP}/file.ts`

const readOf = (path: (run: number) => string): Step => ({
  call: (run) => ['read', { file_path: path(run) }],
  gives: /60: export/,
})

// In the order played. Each touched folder makes dsh probe more around every later step.
const STEPS: Record<string, Step> = {
  read: readOf((run) => `src/lib/file${(run % 50) + 1}.ts`),
  edit: editOf('src/lib/edited.ts'),
  overwrite: {
    after: () => ['read', { file_path: 'src/lib/edited.ts' }],
    call: (run) => ['write', { file_path: 'src/lib/edited.ts', content: `marker ${run}\n` }],
    gives: /Updated/,
  },
  create: {
    call: (run) => ['write', { file_path: `src/lib/new${run}.txt`, content: 'new\n' }],
    gives: /Created/,
  },
  bash: { call: (run) => bash(`echo run ${run}`), gives: /^run \d+/ },
  grep: { call: (run) => ['grep', { pattern: `needle|absent${run}` }], gives: /file7/ },
  glob: { call: (run) => ['glob', { pattern: `{file7.ts,absent${run}}` }], gives: /file7/ },
  'read, 8 deep': readOf(() => `${DEEP}/file.ts`),
}

type Times = Record<string, number>

export async function bench(rival: Rival): Promise<void> {
  const remotes = rival.patch ? ['gnu'] : ['gnu', 'no ripgrep', 'busybox', 'powershell']
  let stock: Times = {}
  const stockDsh = await filledStockDsh(FILL)
  await stockDsh.headless(async (agent) => (stock = await timeSteps(agent, 15)))

  for (const remote of remotes) {
    const machine = await startFilledMachine(FILL, REMOTES[remote]!.options)
    const dsh = await createDsh({ machines: [machine], plugin: !rival.patch })
    const launch = await launchOptions(dsh, machine, rival)
    const rows = Object.keys(STEPS).map((step) => ({ step, 'stock dsh': stock[step]! }))

    for (const [roundTripMs, runs] of rival.patch ? RIVAL_RUNS : RUNS_BY_ROUND_TRIP) {
      machine.proxy.roundTripMs = roundTripMs
      await dsh.headless(async (agent) => {
        const times = await timeSteps(agent, runs)
        for (const row of rows) {
          const cell = describe(times[row.step]!, row['stock dsh'], roundTripMs)
          Object.assign(row, { [`${roundTripMs} ms link`]: cell })
        }
      }, launch)
    }

    printTable(`${rival.patch ?? remote}: median ms a step, and the cost over stock dsh`, rows)
    if (!rival.patch) await reportStart(dsh, machine, launch)
    await machine.stop()
  }
}

/** Counts by the clock: what a very slow link adds to the start, in units of its round trip. */
async function reportStart(
  dsh: TestDsh,
  machine: TestMachine,
  launch: LaunchOptions,
): Promise<void> {
  const slowMs = 500
  const roundTrips = async (reach: () => Promise<number>): Promise<number> => {
    const elapsed = async (roundTripMs: number): Promise<number> => {
      machine.proxy.roundTripMs = roundTripMs
      const start = performance.now()
      return (await reach()) - start
    }
    return ((await elapsed(slowMs)) - (await elapsed(0))) / slowMs
  }
  const login = await roundTrips(async () => {
    // LocalCommand runs as soon as ssh has logged in. Its parent is ssh.
    const endAtLogin = ['-oPermitLocalCommand=yes', '-oLocalCommand=kill $PPID']
    await dsh.run(['ssh', '-N', ...endAtLogin, machine.name])
    return performance.now()
  })
  const command = await roundTrips(async () => {
    await dsh.run(['ssh', machine.name, 'true'])
    return performance.now()
  })
  const start = await roundTrips(async () => {
    let askedAt = NaN
    await dsh.headless(() => (askedAt = performance.now()), launch)
    return askedAt
  })
  printTable('Start', [
    { until: 'ssh has authenticated', 'round trips': login },
    { until: '"ssh host true" has ended', 'round trips': command },
    { until: "dsh's first model request", 'round trips': start.toFixed(1) },
  ])
}

async function timeSteps(agent: Agent, runs: number): Promise<Times> {
  const times: Times = {}
  for (const [name, step] of Object.entries(STEPS)) times[name] = await timeStep(agent, step, runs)
  return times
}

function describe(ms: number, stockMs: number, roundTripMs: number): string {
  if (Number.isNaN(ms)) return 'fails'
  const extra = ms - stockMs
  const cost =
    roundTripMs === 0
      ? `${extra < 0 ? '' : '+'}${extra.toFixed(0)} ms`
      : `${(extra / roundTripMs).toFixed(2)} round trips`
  return `${ms.toFixed(0)} (${cost})`
}

/** A rival's patch may use {alias}, {host}, {port}, {user}, {key} and {path}. */
async function launchOptions(
  dsh: TestDsh,
  machine: TestMachine,
  { add, patch }: Rival,
): Promise<LaunchOptions> {
  if (!patch) return { workspace: `${machine.name}:${machine.workspace}` }
  if (add) {
    const { code, stderr } = await dsh.run(['dsh', 'plugin', '--profile', 'headless', 'add', add])
    if (code !== 0) throw new Error(`Could not install ${add}:\n${stderr}`)
  }
  // Many plugins take the session's local folder for the remote one.
  const link = 'mkdir -p "${here%/*}" && ln -s "$workspace" "$here"'
  await machine.sh(link, { env: { here: dsh.cwd, workspace: machine.workspace } })
  const values: Record<string, string> = {
    alias: machine.name,
    host: '127.0.0.1',
    port: String(machine.proxy.port),
    user: machine.user,
    key: `${machine.folder}/key`,
    path: machine.workspace,
  }
  // npm runs scripts in the package's root, and leaves the user's own folder in INIT_CWD.
  const text = readFileSync(resolve(process.env.INIT_CWD ?? '', patch), 'utf8')
  return { patch: text.replaceAll(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole) }
}
