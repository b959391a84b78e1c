// Large inputs through dsh's tools. On loopback a step should take at most twice stock dsh plus 50 ms.
import { createDsh } from '../../test/support/dsh.ts'
import type { Agent, Script, ToolCall } from '../../test/support/model.ts'
import { printTable } from './support/report.ts'
import { bash, editOf, timeStep, type Step } from './support/timed.ts'
import { filledStockDsh, startFilledMachine } from './support/workspaces.ts'

const DEEP = Array.from({ length: 40 }, (_, level) => `d${level}`).join('/')
const FILL = `mkdir -p .git ${DEEP} wide small
echo marker >${DEEP}/file
echo marker >small/file
for megabytes in 1 10 100; do
  { echo marker; seq -f 'line %09g of a file that is large' 1 $((megabytes * 26000)); } >$megabytes.big
done
(cd wide; seq 1 20000 | xargs touch)
mkdir tree; cd tree; seq 1 500 | xargs mkdir
awk 'BEGIN { for (d = 1; d <= 500; d++) for (f = 1; f <= 40; f++) {
  path = d "/" f ".ts"; print "export const value = " d * 1000 + f >path; close(path) } }'`

const readOf = (file_path: string): Step => ({
  // An unchanged file would come from the hub's memory.
  after: () => bash(`touch ${file_path}`),
  call: () => ['read', { file_path, limit: 5 }],
  gives: /marker/,
})
const printing = (bytes: number): Step => ({
  call: (run) => bash(`yes 'a line of a loud build' | head -c ${bytes}; echo end ${run}`),
  gives: /end \d+/,
})
const writing = (bytes: number): Step => ({
  call: (run) => ['write', { file_path: `${run}.out`, content: 'some text\n'.repeat(bytes / 10) }],
  gives: /Created/,
})
const SMALL_STEP: Step = { call: (run) => bash(`echo ${run}`), gives: /^\d+/ }

interface LargeStep extends Omit<Step, 'call'> {
  call(run: number, workspace: string): ToolCall
  /** Brings the session to the state in which the step is timed. */
  first?(agent: Agent): Promise<unknown>
}

/** Each has a session of its own, since what a session has touched slows its later steps. */
const SESSIONS: Record<string, LargeStep>[] = [
  {
    'read 1 MB': readOf('1.big'),
    'read 10 MB': readOf('10.big'),
    'read 100 MB': readOf('100.big'),
    'edit 1 MB': editOf('1.big'),
    'edit 10 MB': editOf('10.big'),
  },
  { 'write 30 kB': writing(30_000), 'write 300 kB': writing(300_000) },
  { 'print 100 kB': printing(1e5), 'print 10 MB': printing(1e7), 'print 100 MB': printing(1e8) },
  {
    'grep 20,000 files': {
      call: () => ['grep', { pattern: '= 377021', path: 'tree' }],
      gives: /377\/21\.ts/,
    },
    'glob 20,000 files': {
      call: () => ['glob', { pattern: '*.ts', path: 'tree' }],
      gives: /20000/,
    },
    'list 20,000 entries': {
      call: (_, workspace) => [
        'str_replace_editor',
        { command: 'view', path: `${workspace}/wide` },
      ],
      gives: /wide\/10/,
    },
  },
  { 'read 40 folders deep': readOf(`${DEEP}/file`) },
  {
    'bash, 10 folders touched': { ...SMALL_STEP, first: (agent) => touchFolders(agent, 1, 10) },
    'bash, 100 folders touched': { ...SMALL_STEP, first: (agent) => touchFolders(agent, 11, 100) },
    'read, 100 folders touched': readOf('small/file'),
  },
  {
    'bash after 500 steps': {
      ...SMALL_STEP,
      first: (agent) => timeStep(agent, SMALL_STEP, 500),
    },
  },
]

export async function bench(): Promise<void> {
  const machine = await startFilledMachine(FILL)
  const dsh = await createDsh({ machines: [machine] })
  const stock = await filledStockDsh(FILL)
  const rows: Record<string, string | number>[] = []

  for (const steps of SESSIONS) {
    const local = await timeSession(steps, (script) => stock.headless(script))
    const remote = (roundTripMs: number) => {
      machine.proxy.roundTripMs = roundTripMs
      const launch = { workspace: `${machine.name}:${machine.workspace}` }
      return timeSession(steps, (script) => dsh.headless(script, launch))
    }
    const [loopback, slow] = [await remote(0), await remote(40)]
    for (const step of Object.keys(steps)) {
      const target = loopback[step]! <= 2 * local[step]! + 50 ? 'met' : 'MISSED'
      const times = {
        'stock dsh': local[step]!,
        loopback: loopback[step]!,
        '40 ms link': slow[step]!,
      }
      rows.push({ step, ...times, target })
    }
  }
  printTable('Large inputs: median ms a step', rows)
  await machine.stop()
}

async function timeSession(
  steps: Record<string, LargeStep>,
  headless: (script: Script) => Promise<unknown>,
): Promise<Record<string, number>> {
  const times: Record<string, number> = {}
  await headless(async (agent) => {
    const workspace = (await agent.bash('pwd')).trim()
    for (const [name, step] of Object.entries(steps)) {
      await step.first?.(agent)
      times[name] = await timeStep(agent, { ...step, call: (run) => step.call(run, workspace) }, 3)
    }
  })
  return times
}

async function touchFolders(agent: Agent, from: number, to: number): Promise<void> {
  for (let folder = from; folder <= to; folder++) {
    await agent.call('read', { file_path: `tree/${folder}/1.ts` })
  }
}
