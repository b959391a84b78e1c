import { randomBytes } from 'node:crypto'
import { standalone } from '../../link/powershell/program.ts'
import { literal, source } from '../../link/powershell/text.ts'
import { lastLine } from '../../printable.ts'
import type { Processes } from '../processes.ts'
import { paced } from './pace.ts'
import { readScan } from './reply.ts'
import { MAX_SCAN_BYTES } from './scan.ts'
import type { Condition, Scanner, ScanRequest, SkipHint } from './scan.ts'

const NEVER = '(?!)'

/** Scans with PowerShell 5.1 or 7, in a process of its own so that Stop can end it. */
export function powerShellScanner(processes: Pick<Processes, 'run'>): Scanner {
  return async (request, signal) => {
    const mark = randomBytes(8).toString('hex')
    const { argv, stdin } = standalone(variables(request, mark), [
      `[string[]] $knownRules = @(${(request.knownRules ?? []).map(literal).join(',')})`,
      source('src/world/search/scan.ps1'),
    ])
    const options = { cwd: request.cwd, stdin, maxBytes: MAX_SCAN_BYTES, signal }
    const { stdout, stderr } = await processes.run(argv, options)
    const scan = await paced(readScan(stdout, mark, request.root), signal)
    if (scan && stdout.length >= MAX_SCAN_BYTES) return { ...scan, outcome: 'overflow' }
    if (scan && scan.outcome !== 'overflow') return scan
    const complaint = lastLine(stderr.toString()) || 'the reply broke off'
    throw new Error(`the machine's PowerShell could not search: ${complaint}`)
  }
}

function variables(request: ScanRequest, mark: string): Record<string, string | number> {
  const { report, root, only, hints, smallFileBytes } = request
  const greps = typeof report === 'object'
  return {
    mark,
    root,
    smallFileBytes,
    maxBytes: MAX_SCAN_BYTES,
    wantsRules: Number(request.knownRules !== undefined),
    report: greps ? 'lines' : report,
    expression: greps ? dotNetRegex(report.expression) : '',
    literal: greps ? report.literal : '',
    wanted: `(?s)^(?:${only.map(test).join('|')})`,
    skippedFolder: skipTest(hints),
    skippedFile: skipTest(hints.filter((hint) => !hint.foldersOnly)),
  }
}

/** The two differ only in brackets, where POSIX has no escapes. */
function dotNetRegex(expression: string): string {
  const rewritten = expression.replaceAll(/\\.|\[(.[^\]]*)\]/gs, (escape, inside?: string) =>
    inside ? `[${inside.replaceAll(/[[\]\\]/g, '\\$&')}]` : escape,
  )
  return `(?n)${rewritten}`
}

/** Folds "the last hint decides" into one test. */
function skipTest(hints: readonly SkipHint[]): string {
  const skipped = hints.reduce(
    (earlier, hint) => (hint.skip ? `${test(hint)}|${earlier}` : `(?!${test(hint)})(?:${earlier})`),
    NEVER,
  )
  return `(?s)^(?:${skipped})`
}

/** Tried at the start of a path. */
function test({ name, path, maxDepth }: Condition): string {
  return [
    name === undefined ? '' : `(?=(?>(?:.*/)?)${wildcards(name)}\\z)`,
    path === undefined ? '' : `(?=${wildcards(path)}\\z)`,
    maxDepth === undefined ? '' : `(?!(?:[^/]*/){${maxDepth}})`,
  ].join('')
}

/** Each inner run takes its first match and keeps it, so no pattern makes .NET backtrack far. */
function wildcards(pattern: string): string {
  const [first = '', ...runs] = pattern
    .split('*')
    .map((run) => run.replaceAll(/[\\^$.+()[\]{}|]/g, '\\$&').replaceAll('?', '.'))
  const last = runs.pop()
  return (
    first + runs.map((run) => `(?>.*?${run})`).join('') + (last === undefined ? '' : `.*${last}`)
  )
}
