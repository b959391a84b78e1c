// `@` completion in a 100,000-file repository, through `dsh web` at a 40 ms round trip.
import { join } from 'node:path'
import { Anchors } from '../../src/dsh/anchors.ts'
import { Machines } from '../../src/machines/registry.ts'
import { createDsh } from '../../test/support/dsh.ts'
import { startMachine } from '../../test/support/machine.ts'
import { median, printTable } from './support/report.ts'

const MAKE_FILES = `cd /srv/app
for package in $(seq 100); do for module in $(seq 10); do
  folder=packages/package-$package/src/module-$module
  mkdir -p $folder && (cd $folder && touch $(seq -f "component-$package-$module-%g.tsx" 100))
done; done`
const QUERIES = ['c', 'component-57-3', 'pk9m2x', 'nothing', 'packages/package-7/src/']

export async function bench(): Promise<void> {
  const rows = [await measure('ripgrep', []), await measure('no ripgrep', ['rg'])]
  printTable('@ completion, 100,000 files, 40 ms round trip (ms)', rows)
}

async function measure(label: string, hide: string[]): Promise<Record<string, string | number>> {
  const machine = await startMachine({ name: 'devbox', roundTripMs: 40, hide })
  await machine.sh(MAKE_FILES)
  const dsh = await createDsh({ machines: [machine] })
  const home = join(dsh.dshHome, 'farhand')
  const saved = await new Machines(home).add('devbox', { login: 'devbox' })
  const web = await dsh.web()
  try {
    const agentId = await web.session(new Anchors(home).create(saved, '/srv/app'))
    const time = async (query: string): Promise<number> => {
      const start = performance.now()
      const found = await web.rpc('fileReferences/list', { args: { agentId, query } })
      if (found.length === 0 && query !== 'nothing') throw new Error(`No match for ${query}`)
      return Math.round(performance.now() - start)
    }
    await web.turn(agentId, (agent) => agent.bash('true'))
    const row: Record<string, string | number> = { machine: label, cold: await time('c') }
    for (const query of QUERIES) {
      row[query] = median([await time(query), await time(query), await time(query)])
    }
    await web.turn(agentId, (agent) => agent.bash('true'))
    return { ...row, 'after a tool call': await time('c') }
  } finally {
    await web.stop()
    await machine.stop()
  }
}
