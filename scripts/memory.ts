// dsh's memory over a long session, on a remote and without the plugin: tsx scripts/memory.ts [steps]
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { withPlugin } from '../test/dsh/fixtures.ts'
import { createDsh } from '../test/support/dsh.ts'
import { startMachine } from '../test/support/machine.ts'
import type { Agent } from '../test/support/model.ts'

const STEPS = Number(process.argv[2] ?? 2000)
const STEPS_A_FILE = 5

/** Resident memory mostly shows when V8 last collected, so what is kept is measured too. */
const MEASURE = `async () => {
  const { rss } = process.memoryUsage()
  gc()
  await new Promise((resolve) => setTimeout(resolve, 50))
  gc()
  const { heapUsed, external } = process.memoryUsage()
  return [rss, heapUsed, external].map((bytes) => (bytes / 2 ** 20).toFixed(1).padStart(10)).join('')
}`

async function work(agent: Agent, label: string): Promise<void> {
  const measure = async (steps: number): Promise<void> => {
    const figures = JSON.parse(await agent.call('evaluate', { source: MEASURE })) as string
    console.log(`${label.padEnd(6)}${String(steps).padStart(7)}${figures}`)
  }
  await measure(0)
  for (let step = 0; step < STEPS; step += STEPS_A_FILE) {
    const file_path = `${step}.txt`
    await agent.call('write', { file_path, content: `one ${step}\n` })
    await agent.call('read', { file_path })
    await agent.call('edit', { file_path, old_string: 'one', new_string: 'two' })
    await agent.bash(`cat ${file_path}`)
    await agent.call('grep', { pattern: 'two', path: file_path })
  }
  await measure(STEPS)
}

const options = { patch: withPlugin('evaluate.mjs'), env: { NODE_OPTIONS: '--expose-gc' } }
console.log('MiB     steps  resident      heap   buffers')

const stock = await createDsh({ plugin: false })
mkdirSync(join(stock.cwd, '.git'))
await stock.headless((agent) => work(agent, 'stock'), options)

const machine = await startMachine({ files: { '.git/HEAD': '' } })
const dsh = await createDsh({ machines: [machine] })
await dsh
  .headless((agent) => work(agent, 'remote'), { ...options, workspace: 'devbox:/srv/app' })
  .finally(() => machine.stop())
