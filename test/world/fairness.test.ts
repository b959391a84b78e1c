// Nobody waits behind another's bulk data or hung path. All of it is under MaxSessions 1.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { describe, test } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { FULL_ACCESS, runScript, spawnScript } from '../support/world.ts'
import { open } from './bad-link.ts'

/** Half a second of a 2 Mbit/s link. Bytes stand in for time, so a busy machine changes nothing. */
const FAIR_BYTES = 125_000

describe('a link', { concurrency: 2 }, () => {
  test('that is narrow lets a read and a Stop pass bulk data, and drops what is abandoned', async (t) => {
    const { machine, world, proxy } = await open(t, { roundTripMs: 40 })
    await machine.sh('echo small >small; head -c 20000000 /dev/urandom >big')
    const [big, upload] = await Promise.all(
      ['big', 'upload'].map((name) => world.files.resolve(`/srv/app/${name}`)),
    )
    const text = randomBytes(6_000_000).toString('base64')
    const bulk = {
      file: ['down', (signal) => world.files.readBytes(big, signal, 1e8)],
      output: ['down', (signal) => world.processes.run(['cat', '/srv/app/big'], { signal })],
      input: ['up', (signal) => world.processes.run(['cat'], { stdin: text, signal })],
      write: [
        'up',
        (signal) => world.files.writeText(upload, text, undefined, FULL_ACCESS, signal),
      ],
    }
    proxy.bitsPerSecond = 2_000_000
    for (const [name, [direction, start]] of Object.entries(bulk)) {
      const job = spawnScript(world, 'exec sleep 600')
      await waitFor('the job', () => job.pid < 2 ** 22)
      const abandon = new AbortController()
      const before = proxy.bytes[direction]
      const work = start(abandon.signal).catch(() => undefined)
      await waitFor(`${name} to flow`, () => proxy.bytes[direction] > before + 200_000)

      const ahead = proxy.bytes[direction]
      await world.link.ping()
      const queued = proxy.bytes[direction] - ahead
      assert(queued < FAIR_BYTES, `a call waited behind ${queued} bytes of ${name}`)
      world.beginStep()
      assert.equal(
        await world.files.readText(await world.files.resolve('/srv/app/small')),
        'small\n',
      )
      job.terminate()
      assert.equal((await job.done).signal, 'SIGTERM')

      abandon.abort()
      await work
      await waitFor(`${name} to stop`, async () => {
        const sofar = proxy.bytes[direction]
        for (let ping = 0; ping < 5; ping++) await world.link.ping()
        return proxy.bytes[direction] - sofar < 10_000
      })
      assert(proxy.bytes[direction] - before < 3_000_000, `most of ${name} went for nothing`)
    }
    assert.equal(await machine.exists('upload'), false)
  })

  test('carries only the end of a 22 MB output, once', async (t) => {
    const { world, proxy } = await open(t)
    const before = proxy.bytes.down
    const script = 'seq 1500000; sleep 1.5; seq 1500000'
    const { stdout } = await runScript(world, script, { outputAtEnd: true })
    assert.deepEqual([stdout.length, stdout.slice(-9)], [64_000, '\n1500000\n'])
    assert(proxy.bytes.down - before < 40_000, `${proxy.bytes.down - before} bytes`)
  })

  test('goes on beside a hung mount, whose calls fail by name', needs('bindfs'), async (t) => {
    const setup = `mknod -m 666 /dev/fuse c 10 229; mkdir -p /srv/data /mnt/data; chown dev /srv/data
      echo far >/srv/data/file; echo rules >/srv/data/AGENTS.md; bindfs /srv/data /mnt/data`
    const { machine, world } = await open(t, { setup, files: { near: 'near\n' } })
    const read = async (path: string) => world.files.readText(await world.files.resolve(path))
    world.files.watchNames(['AGENTS.md'])
    assert.equal(await read('/mnt/data/file'), 'far\n')
    assert.equal(await read('/mnt/data/AGENTS.md'), 'rules\n')
    await machine.sh('pkill -STOP -x bindfs; sleep 1.1', { root: true })
    try {
      assert.equal((await runScript(world, 'echo fine')).stdout, 'fine\n')
      world.beginStep()
      const hung = read('/mnt/data/file')
      const stuck = spawnScript(world, 'true', { cwd: '/mnt/data' })
      const near = await world.files.resolve('/srv/app/near')
      await world.files.writeText(near, 'written\n', undefined, FULL_ACCESS)
      assert.equal(await read('/srv/app/near'), 'written\n')
      const size = { rows: 5, cols: 20 }
      const terminal = await world.spawnTerminal({ argv: ['cat'], cwd: '/', graceMs: 300, ...size })
      assert(await terminal.inspectForeground())
      await terminal.terminate()
      stuck.terminate()
      assert.equal((await stuck.done).signal, 'SIGTERM')
      await assert.rejects(hung, { code: 'path-hung', message: /devbox.*\/mnt\/data\/file.*20 s/ })
      assert.equal((await runScript(world, 'echo still')).stdout, 'still\n')
    } finally {
      await machine.sh('pkill -CONT -x bindfs', { root: true })
    }
    world.beginStep()
    assert.equal(await read('/mnt/data/file'), 'far\n')
    assert.equal(machine.loginCount(), 2, 'one login for the lane, and one for the terminal')
    await world.close()
    await machine.assertClean()
  })
})
