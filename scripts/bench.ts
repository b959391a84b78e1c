// Runs the named modules of scripts/bench/, or all of them. Each exports `bench`.
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'

/** Another plugin to measure in place of this one, in the `steps` benchmark. */
export interface Rival {
  /** What to give `dsh plugin add`. */
  add?: string
  /** The path of its patch file. */
  patch?: string
}

const folder = join(import.meta.dirname, 'bench')
const available = readdirSync(folder)
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'))

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { add: { type: 'string' }, patch: { type: 'string' } },
})
const unknown = positionals.find((name) => !available.includes(name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${available.join(', ')}.`)
  process.exit(2)
}

const defaults = values.patch ? ['steps'] : available
for (const name of positionals.length > 0 ? positionals : defaults) {
  const { bench } = (await import(join(folder, `${name}.ts`))) as {
    bench: (rival: Rival) => Promise<void>
  }
  await bench(values)
}
