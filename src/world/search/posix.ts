import { randomBytes } from 'node:crypto'
import { nameToBytes } from '../../link/names.ts'
import type { Platform } from '../../link/platform.ts'
import { packagedScript } from '../../packaged.ts'
import { shellQuote } from '../../shell-quote.ts'
import type { Processes } from '../processes.ts'
import { paced } from '../../pace.ts'
import { readScan } from './reply.ts'
import { JSON_BYTES_PER_MATCH, MAX_SCAN_BYTES, THIN_BY } from './scan.ts'
import { assign, fromHere } from './shell.ts'
import type { Bytes } from '../../bytes.ts'
import type { Condition, Scanner, ScanRequest, SkipHint } from './scan.ts'

const RULE_FILES = ['.gitignore', '.ignore', '.rgignore', '.git', '.jj']
/** BusyBox grep reads a binary to its end, so large files get a look at their start first. */
const LARGE_FILE_BYTES = 8 * 1024 * 1024

/** Scans with the sh, find, xargs, grep and stat of GNU, BusyBox or BSD. */
export function posixScanner(processes: Pick<Processes, 'run'>, tools: Platform['tools']): Scanner {
  const library =
    assign({ tools }) +
    packagedScript('src/world/search/rule-files.sh') +
    packagedScript('src/world/search/scan.sh')
  return async (request, signal) => {
    const mark = randomBytes(8).toString('hex')
    const { stdout, stderr, exitCode } = await processes.run(['sh'], {
      cwd: request.cwd,
      stdin: Buffer.from(script(library, request, mark), 'latin1'),
      // The ignore files from above come on top of what the walk finds.
      maxBytes: 2 * MAX_SCAN_BYTES,
      signal,
    })
    const scan = await paced(readScan(stdout, mark, request.root), signal)
    const complaint = stderr
      .toString('utf8', 0, 65_536)
      .split('\n')
      .find((line) => /^(\S+: |Killed|Segmentation)/.test(line) && !isExpected(line))
    if (scan && exitCode === 0 && !complaint) return scan
    throw new Error(
      `the machine's own tools could not search: ${complaint ?? 'the reply broke off'}`,
    )
  }
}

/** A useless hint, a pipe's early end, a file that has just gone, or one that a record tells of. */
function isExpected(complaint: string): boolean {
  if (/^find: warning:|Broken pipe$|write error$|signal 13$|status 255; aborting$/.test(complaint))
    return true
  return /['"\s]\.\/.*: (Permission denied|No such file or directory)$/.test(complaint)
}

function script(library: string, request: ScanRequest, mark: string): Bytes {
  const { report, root, knownRules } = request
  const lines = typeof report === 'object' ? report : undefined
  const shared = assign({
    mark,
    report: typeof report === 'object' ? 'lines' : report,
    nul: '\xff',
    utf16: '^\xff\xfe|^\xfe\xff',
    expression: lines?.expression ?? '',
    literal: lines?.literal ?? '',
  })
  const own = assign({
    root: nameToBytes(fromHere(root)).toString('latin1'),
    max_bytes: MAX_SCAN_BYTES,
    answer_bytes: lines?.answerBytes ?? '',
    bytes_per_match: JSON_BYTES_PER_MATCH,
    thin_by: THIN_BY,
    known: knownRules ? mark + knownRules.join(mark) + mark : '',
    library: shared + library,
  })
  const main = `main ${findExpression(request)} </dev/null`
  return `unset known library found\n${own}eval "$library"\n${main}\n`
}

/** Every `-exec` stays outside parentheses, where BusyBox would drop its last batch. */
function findExpression({ report, only, hints, smallFileBytes, knownRules }: ScanRequest): string {
  const printAs = (kind: string): string => `-exec printf '${kind}//%s\\0' {} +`
  const larger = (bytes: number): string => `-size +${bytes / 512}`
  const greps = typeof report === 'object'
  const skippedFolder = skipTest(hints)
  const skippedFile = greps && skipTest(hints.filter((hint) => !hint.foldersOnly))
  const odd = anyOf([test({ path: '*\n*' }), ...(greps ? [larger(LARGE_FILE_BYTES)] : [])])
  const ruleFile = anyOf(RULE_FILES.map((name) => test({ name })))
  // On a file -prune does nothing, but GNU find will not move the costly tests in front of it.
  const branches = [
    // Ends false, so that the entry goes on to the other branches.
    knownRules && `-name '.*' ${ruleFile} ${printAs('rules')} -name ''`,
    skippedFolder && `-type d ${skippedFolder} -prune ${printAs('skipped-folder')}`,
    `-type d ${printAs('folder')}`,
    report === 'nothing' ? '-prune' : '! -type f',
    only.length > 0 && `! ${anyOf(only.map(test))}`,
    skippedFile && `${larger(smallFileBytes)} -prune ${skippedFile} ${printAs('skipped-file')}`,
    `${odd} ${printAs('odd')}`,
    '-print0',
  ]
  return branches.filter(Boolean).join(' -o ')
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
  if (name !== undefined) tests.push(`-name ${shellQuote(name)}`)
  if (path !== undefined && path !== '*') tests.push(`-path ${shellQuote(`./${path}`)}`)
  if (maxDepth !== undefined) tests.push(`! -path '.${'/*'.repeat(maxDepth + 1)}'`)
  return tests.join(' ') || "-name '*'"
}

const anyOf = (tests: string[]): string => `\\( ${tests.join(' -o ')} \\)`
