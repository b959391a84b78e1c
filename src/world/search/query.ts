import { parseArgs } from 'node:util'
import type { Pattern } from '../../glob/pattern.ts'
import { parseRegex } from './regex.ts'
import { parseGlobArguments } from '../../glob/rules.ts'
import type { RuleSet } from '../../glob/rules.ts'
import { toBytes } from '../../bytes.ts'
import { asPrefix } from './scan.ts'
import type { Bytes } from '../../bytes.ts'

export interface Query {
  /** Undefined when listing files. */
  regex: Pattern | undefined
  byTime: boolean
  globs: RuleSet
  hidden: boolean
  ignoreFiles: boolean
  path: string | undefined
  /** What ripgrep prints before a path under the root. */
  printedPrefix: Bytes
  /** The same as globs see it, before an absolute one loses the cwd. */
  globPrefix: Bytes
}

/** Reads the arguments that grep, glob and `@` completion give ripgrep. Any others are refused. */
export function parseQuery(args: readonly string[]): Query {
  if (args.some((arg) => arg.includes('\0'))) throw new Error('an argument holds a NUL byte')
  const flag = { type: 'boolean' } as const
  const list = { type: 'string', multiple: true } as const
  const { values, positionals } = parseArgs({
    args: [...args],
    allowPositionals: true,
    options: {
      'no-config': flag,
      'no-ignore': flag,
      hidden: flag,
      json: flag,
      files: flag,
      sort: { type: 'string' },
      regexp: list,
      glob: list,
    },
  })
  const greps = values.json && values.regexp?.length === 1 && !values.files && !values.sort
  const lists =
    values.files && (values.sort ?? 'modified') === 'modified' && !values.json && !values.regexp
  if (!(greps || lists) || positionals.length > 1)
    throw new Error('this search needs ripgrep, which this machine does not have')
  const [path] = positionals
  const printedPrefix = asPrefix(toBytes(path ?? ''))
  return {
    regex: greps ? parseRegex(values.regexp![0]!) : undefined,
    byTime: values.sort !== undefined,
    globs: parseGlobArguments(values.glob ?? []),
    hidden: values.hidden ?? false,
    ignoreFiles: !values['no-ignore'],
    path,
    printedPrefix,
    globPrefix: printedPrefix.replace(/^(\.\/){1,2}/, ''),
  }
}
