/** A search with the machine's own ripgrep. No answer means that it might differ from dsh's. */
import { packagedScript } from '../../packaged.ts'
import type { Processes, RunResult } from '../processes.ts'
import { OVERFLOW, type SearchOptions } from './answer.ts'
import { asPrefix } from './scan.ts'
import { assign, fromHere } from './shell.ts'

const STATUS_UNSURE = 3
const STATUS_OVERFLOW = 4
/** A glob that means the same from any folder. */
const NAME_GLOB = /^--glob=(\*\*\/)?[^/]*$/
/** ripgrep 13 finds nothing for it, where later ones say why it cannot match. */
const NUL_ESCAPE = /\\x(00|\{0+\})/
/** A quote inside a JSON string is escaped, so this is found only where it is a key. */
const PATH_FIELD = /"path":\{"(text|bytes)":("(?:[^"\\]|\\.)*")\}/g

export async function searchThroughSh(
  processes: Pick<Processes, 'run'>,
  rg: string,
  args: readonly string[],
  options: SearchOptions,
): Promise<RunResult | undefined> {
  const path = args.at(-2) === '--' ? args.at(-1) : undefined
  const flags = path === undefined ? args : args.slice(0, -2)
  const globs = flags.filter((flag) => flag.startsWith('--glob='))
  const canEnter = flags.includes('--json') && globs.every((glob) => NAME_GLOB.test(glob))
  if (path !== undefined && !canEnter) return undefined
  if (flags.some((flag) => NUL_ESCAPE.test(flag))) return undefined

  const variables = assign({
    rg,
    path: path ?? '',
    root: path === undefined ? '' : fromHere(path),
    max_bytes: options.maxBytes,
    status_unsure: STATUS_UNSURE,
    status_overflow: STATUS_OVERFLOW,
  })
  const script =
    variables +
    packagedScript('src/world/search/rule-files.sh') +
    packagedScript('src/world/search/own-ripgrep.sh')
  const answer = await processes.run(['sh', '-c', script, 'sh', ...flags], options)
  if (answer.exitCode === STATUS_UNSURE) return undefined
  // A list of files is of use even in part.
  if (answer.exitCode === STATUS_OVERFLOW)
    return flags.includes('--json') ? OVERFLOW : processes.run([rg, ...args], options)

  const output = answer.stdout.toString()
  const entered = output.startsWith('entered\n')
  const json = output.slice(output.indexOf('\n') + 1).replaceAll(PATH_FIELD, (_, kind, value) => {
    const given = JSON.parse(value as string) as string
    // dsh rejects a whole answer for one name that is not UTF-8.
    const name = kind === 'text' ? given : Buffer.from(given, 'base64').toString()
    const text = entered ? asPrefix(path ?? '') + name.slice('./'.length) : name
    return `"path":${JSON.stringify({ text })}`
  })
  return { ...answer, stdout: Buffer.from(json) }
}
