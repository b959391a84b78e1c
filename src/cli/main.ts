#!/usr/bin/env node
import { parseArgs } from 'node:util'
import { packagedText } from '../packaged.ts'
import { printable } from '../printable.ts'
import { UsageError, type Command } from './command.ts'
import { COMMAND_GROUPS } from './commands.ts'
import { note, table } from './output.ts'

const SHARED_OPTIONS = { json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } } as const
const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap((group) => Object.entries(group)))

// `farhand list | head -1` is no fault of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
  process.exit(141)
})
process.exitCode = await main(process.argv.slice(2))

async function main(words: string[]): Promise<number> {
  const [name = 'help', ...args] = words
  if (name === 'help' && args[0]) return main([args[0], '--help'])
  if (['help', '--help', '-h'].includes(name)) return print(overview())
  if (['--version', '-V', '-v'].includes(name)) {
    return print((JSON.parse(packagedText('package.json')) as { version: string }).version)
  }
  const entry = COMMANDS.get(name)
  try {
    if (!entry) throw new UsageError(`There is no command ${JSON.stringify(name)}.`)
    return await invoke(name, await entry.load(), args)
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown))
    const { code } = error as { code?: unknown }
    const misused = error instanceof UsageError || String(code).startsWith('ERR_PARSE_ARGS')
    const hint = misused ? `\nSee \`farhand ${entry ? `${name} ` : ''}--help\`.` : ''
    note(`farhand: ${process.env['FARHAND_DEBUG'] ? error.stack : error.message}${hint}`)
    if (beforeDashes(args).includes('--json')) {
      printJson({ error: { kind: misused ? 'usage' : code, message: error.message } })
    }
    return misused ? 2 : 1
  }
}

async function invoke(name: string, command: Command, args: string[]): Promise<number> {
  const synopsis = `farhand ${name} ${command.usage}`.trimEnd()
  const options = { ...command.options, ...SHARED_OPTIONS }
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true })
  const operands = tokens.filter((token) => token.kind === 'positional')
  const restStart = operands[command.restAfter ?? Infinity]?.index
  const own = command.takesRest ? beforeDashes(args).slice(0, restStart) : args
  const unknown = tokens.find(
    (token) =>
      token.kind === 'option' && token.index < own.length && !Object.hasOwn(options, token.name),
  )
  // parseArgs would advise putting it after `--`, which means something else to each command.
  if (unknown) throw new UsageError(`There is no option ${args[unknown.index]}. Usage: ${synopsis}`)
  const { values, positionals } = parseArgs({ args: own, options, allowPositionals: true })
  if (values.help) return print(`Usage: ${synopsis}\n\n${command.help.trim()}`)

  const [fewest, most] = command.operands ?? [0, 0]
  if (positionals.length < fewest || positionals.length > most) {
    const fault = positionals.length < fewest ? 'Too few' : 'Too many'
    throw new UsageError(`${fault} arguments. Usage: ${synopsis}`)
  }
  const json = values.json === true
  const status = await command.run({
    values,
    operands: positionals,
    rest: args.slice(own.length + Number(args[own.length] === '--')),
    json,
    report: (data, text) => (json ? printJson(data) : text && print(printable(text))),
  })
  return status ?? 0
}

function overview(): string {
  const width = Math.max(...[...COMMANDS.keys()].map((name) => name.length))
  const groups = Object.entries(COMMAND_GROUPS).map(([heading, group]) => {
    const rows = Object.entries(group).map(([name, { summary }]) => [name.padEnd(width), summary])
    return `${heading}\n${table(rows, '  ')}`
  })
  return [
    "Usage: farhand <command> [options]\n\nPuts dsh's workspace on any machine, even one behind NAT.",
    ...groups,
    '`farhand <command> --help` has the details, and --json gives output for programs.',
  ].join('\n\n')
}

function beforeDashes(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args
}

function printJson(data: unknown): void {
  print(JSON.stringify(data, undefined, 2))
}

function print(text: string): 0 {
  process.stdout.write(`${text}\n`)
  return 0
}
