// A sync of 200,000 files (about 600 MB; FILES sets another number) through the farhand command.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { benchCopies, onHub, sourceTree } from './support/copies.ts'
import { measuredFarhand } from './support/measured.ts'

const COUNT = Number(process.env.FILES ?? 200_000)

export function bench(): Promise<void> {
  const title = `A sync of ${COUNT.toLocaleString('en')} files on an unlimited link`
  return benchCopies(title, async ({ name, at, rsyncs, race }) => {
    const farhand = await measuredFarhand()
    const tree = sourceTree(COUNT, 1250)
    const { rsync } = rsyncs(() => [onHub(tree), at('/srv/app/theirs')])
    const rows = []
    for (const job of ['first', 'unchanged', 'one file changed']) {
      if (job === 'one file changed') appendFileSync(join(tree, 'package0/folder0/file0.ts'), '\n')
      let peakMb = 0
      const ours = async () => (peakMb = await farhand('sync', tree, `${name}:/srv/app/ours`))
      rows.push({ ...(await race(job, 1, { farhand: ours, rsync: rsync! })), 'peak MB': peakMb })
    }
    return rows
  })
}
