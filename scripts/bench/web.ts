// What a person waits for in Chromium at a 40 ms round trip: from the input to the drawn result.
import { join } from 'node:path'
import type { Locator } from 'playwright-core'
import { Machines } from '../../src/machines/registry.ts'
import { mustRun } from '../../test/support/basics.ts'
import { launchBrowser } from '../../test/support/browser.ts'
import { createDsh } from '../../test/support/dsh.ts'
import { startMachine } from '../../test/support/machine.ts'
import { DshPage } from '../../test/support/web-page.ts'
import { median, printTable } from './support/report.ts'

const RUNS = 5
const MAKE_FOLDERS = `mkdir small large empty
(cd small && mkdir $(seq -f small-%g 20))
(cd large && seq -f large-%g 20000 | xargs mkdir)`
const MAKE_REPOSITORY = `for package in $(seq 1000); do
  mkdir -p repo/package-$package && (cd repo/package-$package && touch $(seq -f "unit-$package-%g.ts" 100))
done`

type Row = Record<string, string | number>

export async function bench(): Promise<void> {
  const [remote, silent] = await Promise.all([
    startMachine({ roundTripMs: 40 }),
    startMachine({ name: 'silent', roundTripMs: 40 }),
  ])
  const dsh = await createDsh({ machines: [remote, silent] })
  await remote.sh(`${MAKE_FOLDERS}\n${MAKE_REPOSITORY}`)
  await mustRun(['sh', '-ec', MAKE_FOLDERS], { cwd: dsh.cwd })
  const machines = new Machines(join(dsh.dshHome, 'farhand'))
  for (const { name } of [remote, silent]) await machines.add(name, { login: name })
  const [web, browser] = await Promise.all([dsh.web(), launchBrowser()])
  try {
    const ui = await DshPage.open(browser, web)
    await ui.dismissWelcome()
    const rows: Row[] = []

    const timeFolders = async (where: string, tab: 'Local' | 'Remote', root: string) => {
      const picker = await ui.openPicker(tab)
      const box = picker.getByRole('combobox', { name: 'Folder' })
      for (const [folder, entries] of [
        ['small', 20],
        ['large', 20_000],
      ] as const) {
        const times: number[] = []
        for (let run = 0; run < RUNS; run++) {
          await timeTyping(box, `${root}/empty/`, 'No folders in here.')
          times.push(await timeTyping(box, `${root}/${folder}/`, `${folder}-1`))
        }
        rows.push({ action: `list ${entries} folders, ${where}`, ms: median(times) })
      }
      await ui.page.keyboard.press('Escape')
    }
    await timeFolders('on the hub (dsh stops at 1000)', 'Local', dsh.cwd)
    await timeFolders('remote', 'Remote', remote.workspace)

    silent.proxy.stall()
    await (
      await ui.openPicker('Remote')
    )
      .getByRole('combobox', { name: 'Machine' })
      .selectOption('silent')
    await ui.page.keyboard.press('Escape')
    await timeFolders('remote, while another machine hangs', 'Remote', remote.workspace)

    await ui.addWorkspace(`${remote.workspace}/repo`, remote.name)
    const times: number[] = []
    for (let run = 0; run <= RUNS; run++) {
      const name = `unit-${137 + run * 150}-42`
      times.push(await timeTyping(ui.page.locator('textarea'), `@${name}`, `/${name}.ts`))
    }
    rows.push({ action: '@ in 100,000 files, first', ms: times[0]! })
    rows.push({ action: '@ in 100,000 files, warm', ms: median(times.slice(1)) })
    printTable(`dsh web in Chromium, 40 ms round trip (medians of ${RUNS})`, rows)
  } finally {
    await browser.close()
    await web.stop()
    await Promise.all([remote.stop(), silent.stop()])
  }
}

/** Timed inside the page, from the input event to the first frame that shows `result`. */
async function timeTyping(box: Locator, text: string, result: string): Promise<number> {
  const timer = await box.evaluateHandle((element, awaited) => {
    const typed = new Promise<number>((resolve) => {
      element.addEventListener('input', (event) => resolve(event.timeStamp), { once: true })
    })
    const elapsed = typed.then(async (start) => {
      do await new Promise(requestAnimationFrame)
      while (!document.body.textContent.includes(awaited))
      return performance.now() - start
    })
    return { elapsed }
  }, result)
  await box.fill(text)
  return timer.evaluate(({ elapsed }) => elapsed)
}
