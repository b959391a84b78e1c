import { randomBytes } from 'node:crypto'
import { packagedText } from '../../packaged.ts'
import type { Processes } from '../processes.ts'
import { paced } from './pace.ts'
import { readScan } from './posix-reply.ts'
import { MAX_SCAN_BYTES, toBytes } from './scan.ts'
import type { Bytes, Condition, Scanner, ScanRequest, SkipHint } from './scan.ts'

const RULE_FILES = ['.gitignore', '.ignore', '.rgignore', '.git', '.jj']
/** BusyBox grep reads a binary to its end, so large files get a look at their start first. */
const LARGE_FILE_BYTES = 8 * 1024 * 1024
/** A useless hint, a fault that a record tells of, a file that has just gone, a pipe's early end. */
const EXPECTED_COMPLAINT =
  /^find: warning:|(Permission denied|No such file or directory|Broken pipe|write error)$/

/** Scans with the sh, find, grep and stat of GNU, BusyBox or BSD. */
export function posixScanner(processes: Pick<Processes, 'run'>): Scanner {
  const library = packagedText('src/world/search/scan.sh').replace(/^\s*(#.*\n)?/gm, '')
  return async (request, signal) => {
    const mark = randomBytes(8).toString('hex')
    const { stdout, stderr } = await processes.run(['sh'], {
      cwd: request.cwd,
      stdin: Buffer.from(script(library, request, mark), 'latin1'),
      maxBytes: MAX_SCAN_BYTES,
      signal,
    })
    const scan = await paced(readScan(stdout, mark, request.root), signal)
    if (stdout.length >= MAX_SCAN_BYTES && scan) return { ...scan, outcome: 'overflow' }
    const complaint = stderr
      .toString('utf8', 0, 65_536)
      .split('\n')
      .find((line) => /^\w+: /.test(line) && !EXPECTED_COMPLAINT.test(line))
    if (scan && scan.outcome !== 'overflow' && !complaint) return scan
    throw new Error(
      `the machine's own tools could not search: ${complaint ?? 'the reply broke off'}`,
    )
  }
}

function script(library: string, request: ScanRequest, mark: string): Bytes {
  const { report, root, knownRules } = request
  const shared = assign({
    mark,
    nul: '\xff',
    utf16: '^\xff\xfe|^\xfe\xff',
    ...(typeof report === 'object' && report),
  })
  const own = assign({
    root: toBytes(root.startsWith('/') ? root : `./${root}`),
    report: typeof report === 'object' ? 'lines' : report,
    known: knownRules ? mark + knownRules.join(mark) + mark : '',
    library: shared + library,
  })
  // In braces, so that the shell has read all of it before any command can read stdin.
  return `{ unset known; ${own}eval "$library"
walk() { find . -mindepth 1 ${findExpression(request)}; }
main </dev/null | head -c ${MAX_SCAN_BYTES}; }\n`
}

/** Every `-exec` stays outside parentheses, where BusyBox would drop its last batch. */
function findExpression({ report, only, hints, smallFileBytes, knownRules }: ScanRequest): string {
  const send = (action: string): string => `-exec sh -c "$library"'batch "$@"' sh ${action} {} +`
  const larger = (bytes: number): string => `-size +${bytes / 512}`
  const file = `-type f ${only.length > 0 ? anyOf(only.map(test)) : ''}`
  const skippedFolder = skipTest(hints)
  const skippedFile = skipTest(hints.filter((hint) => !hint.foldersOnly))
  const big = smallFileBytes > 0 ? larger(smallFileBytes) : ''
  const ruleFile = anyOf(RULE_FILES.map((name) => test({ name })))
  return [
    // Ends false, so that the entry goes on to the other branches.
    knownRules && `-name '.*' ${ruleFile} ${send('rules')} -name ''`,
    skippedFolder && `-type d ${skippedFolder} -prune ${send('skipped-folders')}`,
    `-type d ${send('folders')}`,
    report === 'times' && `${file} ${send('times')}`,
    ...(typeof report === 'object'
      ? [
          skippedFile && `${file} ${big} ${skippedFile} ${send('skipped-files')}`,
          `${file} ${anyOf([test({ path: '*\n*' }), larger(LARGE_FILE_BYTES)])} ${send('grep-each')}`,
          `${file} ${send('grep')}`,
        ]
      : []),
  ]
    .filter(Boolean)
    .join(' -o ')
}

/** Folds "the last hint decides" into one test, or '' if nothing is skipped. */
function skipTest(hints: SkipHint[]): string {
  let alternatives: string[] = []
  let exceptions = ''
  const sofar = (): string => anyOf(alternatives) + exceptions
  for (const hint of hints) {
    if (hint.skip && exceptions) [alternatives, exceptions] = [[sofar()], '']
    if (hint.skip) alternatives.push(test(hint))
    else if (alternatives.length > 0) exceptions += ` ! ${anyOf([test(hint)])}`
  }
  return alternatives.length > 0 ? sofar() : ''
}

function test({ name, path, maxDepth }: Condition): string {
  const tests: string[] = []
  if (name !== undefined) tests.push(`-name ${quote(name)}`)
  if (path !== undefined && path !== '*') tests.push(`-path ${quote(`./${path}`)}`)
  if (maxDepth !== undefined) tests.push(`! -path '.${'/*'.repeat(maxDepth + 1)}'`)
  return tests.join(' ') || "-name '*'"
}

const anyOf = (tests: string[]): string => `\\( ${tests.join(' -o ')} \\)`
const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`
const assign = (values: object): string =>
  Object.entries(values)
    .map(([name, value]: [string, string]) => `${name}=${quote(value)}\n`)
    .join('')
