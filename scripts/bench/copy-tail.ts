// One line appended to an 11 MB file, on both links, beside rsync.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { copy } from '../../src/transfer/copy.ts'
import type { Endpoint } from '../../src/transfer/endpoint.ts'
import { tempFolder } from '../../test/support/basics.ts'
import { benchCopies, NARROW_BITS_PER_SECOND, onHub } from './support/copies.ts'

export function bench(): Promise<void> {
  return benchCopies('A line appended to 11 MB', async ({ remote, at, rsyncs, race }) => {
    const [here, there] = [onHub(tempFolder('log')), at('/srv/app/logs')]
    const log = join(here.path, 'log')
    writeFileSync(log, randomBytes(8_250_000).toString('base64'))
    await copy(here, there)
    const contenders = (from: Endpoint, to: Endpoint) => ({
      farhand: async () => assert.deepEqual((await copy(from, to)).sent, ['log']),
      ...rsyncs(() => [from, to]),
    })
    const rows = []
    for (const [link, bitsPerSecond] of [
      ['unlimited', Infinity],
      ['5 Mbit/s', NARROW_BITS_PER_SECOND],
    ] as const) {
      remote.proxy.bitsPerSecond = bitsPerSecond
      rows.push(
        await race(`${link}, up`, 5, contenders(here, there), () =>
          appendFileSync(log, 'a line\n'),
        ),
        await race(`${link}, down`, 5, contenders(there, here), () =>
          remote.sh('echo a line >>logs/log'),
        ),
      )
    }
    return rows
  })
}
