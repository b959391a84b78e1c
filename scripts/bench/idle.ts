// What the plugin costs while nothing happens.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { createDsh, type TestDsh } from '../../test/support/dsh.ts'
import { startMachine } from '../../test/support/machine.ts'
import { printTable } from './support/report.ts'

const IDLE_SECONDS = 20

export async function bench(): Promise<void> {
  const machine = await startMachine()
  const dsh = await createDsh({ machines: [machine] })
  const stock = await createDsh({ plugin: false })
  const rows: Record<string, string | number>[] = []

  const onHub = (hub: TestDsh) => () => hub.processes().map(({ pid }) => `/proc/${pid}`)
  const onRemote = () => machine.processes().map(({ pid }) => `${machine.rootOnHub}/proc/${pid}`)

  await stock.headless(async (agent) => {
    await agent.bash('true')
    const [hub] = await idleCpu(onHub(stock))
    rows.push({ state: 'stock dsh', hub: hub! })
  })
  await dsh.headless(
    async (agent) => {
      for (const state of ['connected', 'with a silent job']) {
        if (state === 'connected') await agent.bash('true')
        else await agent.bash('sleep 600', { run_in_background: true })
        const [hub, remote] = await idleCpu(onHub(dsh), onRemote)
        rows.push({ state, hub: hub!, remote: remote! })
      }
    },
    { workspace: `${machine.name}:${machine.workspace}` },
  )
  await machine.stop()
  printTable(`Idle for ${IDLE_SECONDS} s: ms of CPU a second`, rows)
}

/** For each group of /proc folders. */
async function idleCpu(...groups: (() => string[])[]): Promise<number[]> {
  // V8 collects garbage for some seconds after the last work.
  await sleep(10_000)
  const before = groups.map((group) => cpuMs(group()))
  await sleep(IDLE_SECONDS * 1000)
  return groups.map((group, index) => (cpuMs(group()) - before[index]!) / IDLE_SECONDS)
}

/** User and system time, with that of children that have ended, from ticks of 10 ms. */
function cpuMs(processFolders: string[]): number {
  return processFolders
    .flatMap((folder) =>
      readFileSync(`${folder}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11, 15),
    )
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0)
}
