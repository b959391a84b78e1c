// grep and glob over a 40 ms link: the machine's ripgrep against its stock tools.
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { spawnSearch } from '../../src/world/search/ripgrep.ts'
import type { World } from '../../src/world/world.ts'
import { tempFolder } from '../../test/support/basics.ts'
import { FLAVOURS } from '../../test/support/machine-options.ts'
import { startMachine } from '../../test/support/machine.ts'
import { worldOn } from '../../test/support/world.ts'
import { glob, grep } from '../../test/world/search/dsh-ripgrep.ts'
import { median, printTable } from './support/report.ts'

const SIZES = [500, 100_000]
const RUNS = 3
const MACHINES = { ripgrep: FLAVOURS.gnu, GNU: FLAVOURS['no ripgrep'], BusyBox: FLAVOURS.busybox }
const SEARCHES = {
  'grep word': grep('TODO'),
  'grep regex': grep(String.raw`(?i)function\s+\w+77\(`),
  'grep in *.md': grep('TODO', { include: '*.md' }),
  'glob *.md': glob('*.md'),
}

export async function bench(): Promise<void> {
  const share = Object.fromEntries(SIZES.map((size) => [`/srv/${size}`, repository(size)]))
  const rows = new Map<string, Record<string, string>>()
  for (const [tools, flavour] of Object.entries(MACHINES)) {
    const machine = await startMachine({ ...flavour, share, roundTripMs: 40 })
    const world = worldOn(machine)
    for (const size of SIZES) {
      await timeSearch(world, size, grep('warm up'))
      for (const [name, args] of Object.entries(SEARCHES)) {
        const requestsBefore = world.link.requestCount
        const times: number[] = []
        for (let run = 0; run < RUNS; run++) times.push(await timeSearch(world, size, args))
        const requests = (world.link.requestCount - requestsBefore) / RUNS
        const search = `${name}, ${size} files`
        const cell = `${median(times).toFixed(0)} (${requests.toFixed(1)})`
        rows.set(search, { search, ...rows.get(search), [tools]: cell })
      }
    }
    await world.close()
    await machine.stop()
  }
  printTable('Search over a 40 ms link: median ms (requests)', [...rows.values()])
}

async function timeSearch(world: World, size: number, args: string[]): Promise<number> {
  const collect = { maxBytes: 20_000_000 }
  const stdio = { stdin: 'ignore', stdout: collect, stderr: collect } as const
  const start = performance.now()
  const search = spawnSearch(world, args, { cwd: `/srv/${size}`, stdio })
  if ((await search.done).exitCode === 2) throw new Error(search.collected.stderr?.readFrom(0).text)
  return performance.now() - start
}

/** `size` files of 1.6 KB, 20 to a folder, under 150 ignore rules, and a tenth as many ignored. */
function repository(size: number): string {
  const root = tempFolder('search')
  chmodSync(root, 0o755)
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const rules = Array.from({ length: 149 }, (_, n) => (n % 2 ? `*.out${n}` : `cache${n}/`))
  write('.git/HEAD', '')
  write('.gitignore', ['node_modules', ...rules].join('\n'))
  const body = '  return compute(a, other) + 12 // words\n'.repeat(40)
  for (let n = 0; n < size; n++) {
    const folder = Math.floor(n / 20)
    const text = `export function name${n}(a) {\n${body}${n % 500 ? '' : '// TODO\n'}`
    write(`package${folder % 50}/module${folder}/file${n}.${n % 10 ? 'ts' : 'md'}`, text)
    if (n % 10 === 0) write(`node_modules/module${folder}/file${n}.js`, text)
  }
  return root
}
