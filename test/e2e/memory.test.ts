// However much a command prints, dsh's memory and the remote's disk stay bounded.
import assert from 'node:assert/strict'
import { readFileSync, statfsSync } from 'node:fs'
import { test } from 'node:test'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Agent } from '../support/model.ts'
import { needs } from '../support/needs.ts'

const MB = 1024 * 1024
const TWO_GB = `head -c ${2048 * MB}`
const timeoutMs = 200_000

const FLOODS: Record<string, (agent: Agent) => Promise<void>> = {
  'printing 2 GB': async (agent) => {
    const answer = await agent.bash(`yes a loud build | ${TWO_GB}; echo the end`, { timeoutMs })
    assert.match(answer, /the end\n.*truncated/s)
  },

  'a job that prints 2 GB with no line break': async (agent) => {
    const command = `${TWO_GB} /dev/zero | tr '\\0' x >&2; echo the end`
    const job_id = /bash-\d+/.exec(await agent.bash(command, { run_in_background: true }))![0]
    const answer = await agent.call('job_output', { job_id, wait: true, timeout_ms: timeoutMs })
    assert.match(answer, /the end.*exit code: 0/s)
  },

  'reading a FIFO that never ends': async (agent) => {
    await agent.bash('mkfifo endless')
    await agent.bash('while :; do yes >endless; done', { run_in_background: true })
    assert.match(await agent.call('read', { file_path: 'endless' }), /not a regular file/)
    assert.match(await agent.bash('cat endless', { timeoutMs: 3000 }), /timed out/)
  },
}

for (const [name, flood] of Object.entries(FLOODS)) {
  test(`${name} stays within 100 MB of memory`, needs('root'), async (t) => {
    const machine = await startMachine()
    t.after(() => machine.stop())
    const dsh = await createDsh({ machines: [machine] })
    const memory = (field: string): number =>
      Number(
        new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${dsh.pid}/status`, 'utf8'))![1],
      ) / 1024
    const diskUsed = (): number =>
      ['/tmp', '/var/tmp', '/dev/shm', '/home', '/srv']
        .map((path) => statfsSync(machine.rootOnHub + path))
        .reduce((sum, { blocks, bfree, bsize }) => sum + ((blocks - bfree) * bsize) / MB, 0)

    const script = async (agent: Agent): Promise<void> => {
      const atStart = memory('VmRSS')
      let diskPeak = 0
      const sampler = setInterval(() => (diskPeak = Math.max(diskPeak, diskUsed())), 50)
      await flood(agent).finally(() => clearInterval(sampler))
      const growth = memory('VmHWM') - atStart
      t.diagnostic(`dsh grew by ${growth.toFixed(0)} MB; the remote held ${diskPeak.toFixed(0)} MB`)
      assert(growth < 100, `dsh grew by ${growth} MB`)
      // dsh keeps up to 64 MB of each stream for the model to read.
      assert(diskPeak < 140, `the remote held ${diskPeak} MB`)
      assert.equal(await agent.bash('echo still here'), 'still here\n')
    }
    await dsh.headless(script, { workspace: 'devbox:/srv/app' })
    await machine.assertClean()
  })
}
