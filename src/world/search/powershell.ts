import { randomBytes } from 'node:crypto'
import { packagedScript } from '../../packaged.ts'
import type { Processes } from '../processes.ts'
import { paced } from '../../pace.ts'
import { readScan } from './reply.ts'
import { MAX_SCAN_BYTES } from './scan.ts'
import type { Condition, Scanner, ScanRequest, SkipHint } from './scan.ts'

const NEVER = '(?!)'

/** Scans on a thread of the PowerShell that is already running there. */
export function powerShellScanner(processes: Pick<Processes, 'runScript'>): Scanner {
  return async (request, signal) => {
    const mark = randomBytes(8).toString('hex')
    const script = {
      text: packagedScript('src/world/search/scan.ps1'),
      variables: variables(request, mark),
    }
    const output = await processes.runScript(script, signal)
    const scan = await paced(readScan(output, mark, request.root), signal)
    if (scan === undefined) throw new Error(`the folder ${request.cwd} is missing`)
    return scan
  }
}

function variables(request: ScanRequest, mark: string): Record<string, string> {
  const { cwd, root, report, only, hints, knownRules } = request
  const greps = typeof report === 'object'
  return {
    mark,
    cwd,
    root,
    smallFileBytes: String(request.smallFileBytes),
    maxBytes: String(MAX_SCAN_BYTES),
    known: knownRules ? (mark + knownRules.join(mark) + mark).replaceAll('\0', '') : '',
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
