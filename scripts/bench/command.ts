// How long `farhand` takes to start, beside a Node that does nothing.
import { mustRun } from '../../test/support/basics.ts'
import { createDsh } from '../../test/support/dsh.ts'
import { median, printTable } from './support/report.ts'

const RUNS = 21

export async function bench(): Promise<void> {
  const dsh = await createDsh()
  const farhand = await dsh.farhandBin()
  const commands = Object.entries({
    node: ['-e', ''],
    'farhand --help': [farhand, '--help'],
    'farhand list': [farhand, 'list'],
  }).map(([label, args]) => ({ label, args, times: [] as number[] }))

  for (let run = 0; run < RUNS; run++) {
    for (const { args, times } of commands) {
      const start = performance.now()
      await mustRun([process.execPath, ...args], { env: dsh.env })
      times.push(performance.now() - start)
    }
  }
  printTable(
    `Start-up, median of ${RUNS} runs`,
    commands.map(({ label, times }) => ({ command: label, ms: Math.round(median(times)) })),
  )
}
