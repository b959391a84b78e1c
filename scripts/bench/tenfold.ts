// Each feature through the command, the tools and the browser, at a usual size and at ten times it.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { Machines } from '../../src/machines/registry.ts'
import { launchBrowser } from '../../test/support/browser.ts'
import { createDsh, type TestDsh } from '../../test/support/dsh.ts'
import { startMachine, type TestMachine } from '../../test/support/machine.ts'
import { DshPage } from '../../test/support/web-page.ts'
import { NARROW_BITS_PER_SECOND } from './support/copies.ts'
import { median, printTable } from './support/report.ts'

const RUNS = 3
const USUAL = { machines: 30, jobs: 70, entries: 4000, sources: 350, logLines: 90_000 }

type Sizes = typeof USUAL
/** `reset` comes before each run, and is not timed. */
type Timer = (
  what: string,
  work: (run: number) => Promise<unknown>,
  reset?: () => Promise<unknown>,
) => Promise<void>

export async function bench(): Promise<void> {
  const rows = new Map<string, Record<string, string | number>>()
  for (const [column, scale] of Object.entries({ usual: 1, tenfold: 10 })) {
    const time: Timer = async (what, work, reset) => {
      const times: number[] = []
      for (let run = 0; run < RUNS; run++) {
        await reset?.()
        const start = performance.now()
        await work(run)
        times.push(performance.now() - start)
      }
      rows.set(what, { what, ...rows.get(what), [column]: median(times) })
    }
    const scaled = Object.entries(USUAL).map(([name, size]) => [name, size * scale])
    const sizes = Object.fromEntries(scaled) as Sizes
    const remote = await startMachine({ roundTripMs: 40, bitsPerSecond: NARROW_BITS_PER_SECOND })
    const dsh = await createDsh({ machines: [remote] })
    try {
      await furnish(remote, dsh, sizes)
      await timeCommand(dsh, time)
      await timeTools(dsh, sizes, time)
      await timeBrowser(dsh, sizes, time)
    } finally {
      await remote.stop()
    }
  }
  printTable(`At 5 Mbit/s and 40 ms (median ms of ${RUNS}). Usual: ${JSON.stringify(USUAL)}`, [
    ...rows.values(),
  ])
}

async function furnish(remote: TestMachine, dsh: TestDsh, sizes: Sizes): Promise<void> {
  const machines = new Machines(join(dsh.dshHome, 'farhand'))
  await machines.add('devbox', { login: 'devbox' })
  for (let number = 1; number < sizes.machines; number++) {
    await machines.add(`spare-${number}`, { login: `spare-${number}.invalid` })
  }
  await remote.sh(`mkdir images && (cd images && seq -f frame-%g.png ${sizes.entries} | xargs touch)
    seq ${sizes.logLines} | awk '{ print "step " $1 " loss " rand() }' >train.log
    for n in $(seq ${sizes.sources}); do
      mkdir -p code/part-$((n / 25)) && sed -n "$n,+80p; $((n + 80))q" train.log >code/part-$((n / 25))/$n.txt
    done`)
  await farhand(dsh, 'exec', 'devbox', '--detach', '--name', 'train', 'cat /srv/app/train.log')
  await farhand(dsh, 'jobs', 'wait', 'devbox:train')
  await remote.sh(`cd ~/.local/state/farhand/jobs/*
    for n in $(seq 2 ${sizes.jobs}); do mkdir old-$n && cp train/[!l]* old-$n; done`)
}

async function farhand(dsh: TestDsh, ...args: string[]): Promise<void> {
  const { code, stderr } = await dsh.farhand(args)
  assert.equal(code, 0, stderr)
}

/** Each of these that reaches the machine logs in. */
async function timeCommand(dsh: TestDsh, time: Timer): Promise<void> {
  const commands: Record<string, (run: number) => string[]> = {
    list: () => ['list'],
    'set, on every machine': (run) => ['set', '*', `tags=run-${run}`],
    'exec, printing the log': () => ['exec', 'devbox', 'cat /srv/app/train.log'],
    jobs: () => ['jobs', 'devbox'],
    'jobs log -n 50': () => ['jobs', 'log', 'devbox:train', '-n', '50'],
    'jobs log': () => ['jobs', 'log', 'devbox:train'],
    'cp of the log': (run) => ['cp', 'devbox:/srv/app/train.log', `log-${run}`],
    'cp of the sources': (run) => ['cp', 'devbox:/srv/app/code', `code-${run}`],
    'sync, with nothing changed': () => ['sync', 'devbox:/srv/app/code', 'code-0'],
  }
  for (const [what, argsOf] of Object.entries(commands)) {
    await time(`farhand ${what}`, (run) => farhand(dsh, ...argsOf(run)))
  }
}

function timeTools(dsh: TestDsh, { logLines }: Sizes, time: Timer): Promise<unknown> {
  const last = `step ${logLines} `
  const calls: [tool: string, what: string, args: object, expected: string][] = [
    ['read', 'the end of the log', { file_path: 'train.log', offset: logLines - 20 }, last],
    ['grep', 'one line of it', { pattern: last }, last],
    ['glob', 'the folder', { pattern: 'images/*.png' }, 'frame-'],
    ['machine_list', 'all', {}, 'spare-1'],
    ['machine_exec', 'printing the log', { machines: 'devbox', command: 'cat train.log' }, last],
    ['machine_job', 'list', { action: 'list' }, 'old-'],
    ['machine_job', 'read', { action: 'read', name: 'train' }, last],
    ['machine_file', 'list the folder', { action: 'list', path: 'images' }, 'frame-'],
    ['machine_copy', 'the sources, unchanged', { from: 'code', to: 'hub:~/code' }, 'code'],
  ]
  return dsh.headless(
    async (agent) => {
      for (const [tool, what, args, expected] of calls) {
        await time(`${tool}, ${what}`, async () => {
          const answer = await agent.call(tool, args)
          assert.ok(answer.includes(expected) && !answer.startsWith('Error'), answer)
        })
      }
    },
    { workspace: 'devbox:/srv/app', env: { DSH_PERMISSION_MODE: 'danger-full-access' } },
  )
}

async function timeBrowser(dsh: TestDsh, sizes: Sizes, time: Timer): Promise<void> {
  const [web, browser] = await Promise.all([dsh.web(), launchBrowser()])
  try {
    const ui = await DshPage.open(browser, web)
    const { page } = ui
    // By class, since a search by role takes seconds in a page of this size.
    const card = page.locator('.fh-card[aria-label=devbox]')
    const openMachines = async (): Promise<void> => {
      await ui.click('Machines')
      await card.waitFor()
    }
    const openSettings = async (): Promise<void> => {
      await page.keyboard.press('Escape')
      await card.waitFor({ state: 'detached' })
      await ui.click('Settings')
    }
    await ui.dismissWelcome()
    await time('page: Machines', openMachines, openSettings)
    // It may be connected already, if dsh has opened the workspace that the tools used.
    await ui.tryCommand('devbox', 'true')
    await card.getByText('Show all').waitFor()
    const reopen = (): Promise<void> => openSettings().then(openMachines)
    const showJobs = async (): Promise<void> => {
      await card.getByText('Show all').click()
      await card
        .locator('.fh-job')
        .nth(sizes.jobs - 1)
        .waitFor()
    }
    await time('page: all jobs', showJobs, reopen)
    const showLog = async (): Promise<void> => {
      await card.locator('.fh-job[aria-label=train]').getByText('Log').click()
      await card.getByText(`step ${sizes.logLines} `).waitFor()
    }
    await time("page: a job's log", showLog, () => reopen().then(showJobs))
  } finally {
    await browser.close()
    await web.stop()
  }
}
