// One large file through the farhand command, beside scp. Both log in, and each runs once.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { mustRun, tempFolder } from '../../test/support/basics.ts'
import { benchCopies, NARROW_BITS_PER_SECOND } from './support/copies.ts'
import { measuredFarhand } from './support/measured.ts'

const FILES = [
  ['1 GB of random bytes, unlimited', Infinity, 'head -c 1000000000 /dev/urandom'],
  [
    '10 MB of text, 5 Mbit/s',
    NARROW_BITS_PER_SECOND,
    'od -An -tu2 /dev/urandom | head -c 10000000',
  ],
] as const

export function bench(): Promise<void> {
  return benchCopies('One large file', async ({ remote, name, race }) => {
    const farhand = await measuredFarhand()
    const [here, far] = [join(tempFolder('large'), 'large'), '/srv/app/large']
    const rows = []
    for (const [job, bitsPerSecond, content] of FILES) {
      remote.proxy.bitsPerSecond = bitsPerSecond
      await mustRun(['sh', '-c', `${content} >"$0"`, here])
      const scp = ['scp', ...remote.sshArgs, ...(bitsPerSecond === Infinity ? [] : ['-C'])]
      for (const [way, ends, reset] of [
        ['up', [here, `${name}:${far}`], () => remote.sh(`rm -f ${far}`)],
        ['down', [`${name}:${far}`, here], () => rmSync(here)],
      ] as const) {
        let peakMb = 0
        const contenders = {
          farhand: async () => (peakMb = await farhand('cp', ...ends)),
          'scp (-C if limited)': () => mustRun([...scp, ...ends]),
        }
        rows.push({ ...(await race(`${job}, ${way}`, 1, contenders, reset)), 'peak MB': peakMb })
      }
    }
    return rows
  })
}
