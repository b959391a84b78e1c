import { packagedScript } from '../../packaged.ts'
import type { ChannelStart } from '../../ssh/connection.ts'
import type { Dialect, Launch, Step } from '../dialect.ts'
import { nameToBytes } from '../names.ts'
import type { Argument } from '../protocol/request.ts'
import { commandLine } from './command-line.ts'
import { assignments, literal } from './text.ts'

const POWERSHELL = 'powershell -NoProfile -NonInteractive -Command'

/** The far side in PowerShell. */
export const powerShellDialect: Dialect = {
  lane(mark: string, previousState = ''): ChannelStart {
    const keeperProgram = [
      '$nativeSources = @{ windows = $env:FARHAND_NATIVE; linux = $env:FARHAND_NATIVE }',
      '$keeper = @{ LeaseSeconds = 60 }; $operations = @{}',
      ...[
        'common',
        'frames',
        'launch',
        'files',
        'excerpt',
        'changes',
        'jobs',
        'scripts',
        'keeper',
      ].map(script),
    ].join('\n')
    return startOf(mark, { previousState, keeperProgram }, ['relay'])
  },

  requests,

  packedPayload: (gzipped: Buffer): Buffer => gzipped,

  argv: ([program = '', ...args]: readonly string[]): string[] => [program, commandLine(args)],

  stream({ mark, cwd, environment, argv }: Launch, stdin: 'ignore' | 'pipe'): ChannelStart {
    const args = {
      cwd,
      environment,
      argv: powerShellDialect.argv(argv),
      hasInput: stdin === 'pipe',
    }
    const words = requests([{ id: 0, operation: 'stream', args }])
    return startOf(mark, { launch: words.toString().trim() }, ['launch', 'stream'])
  },

  terminal(): never {
    throw new Error('A terminal needs a POSIX machine. Commands and background jobs work here.')
  },
}

/**
 * Makes sh's start into one that cmd and PowerShell take too, so that finding out costs sh nothing
 * and nobody a second login. They go on from the `exec` that they lack, and send a `powershell` frame.
 */
export function orPowerShell(forSh: ChannelStart): ChannelStart {
  const input = Buffer.from(forSh.input)
  const values = { mark: forSh.marker, boot: boot(), bytesForSh: input.length }
  // On one line, it is a comment to sh.
  const announce = (assignments(values) + script('announce')).replaceAll(/\r?\n/g, ';')
  return {
    ...forSh,
    command: `${forSh.command} ; iex ${literal(boot())} ${forCmd()}`,
    input: Buffer.concat([bootInput(announce), input]),
  }
}

function startOf(mark: string, values: Record<string, string>, scripts: string[]): ChannelStart {
  const natives = ['windows', 'linux'].map(
    (system) => `${system} = ${literal(packagedScript(`src/link/powershell/${system}.cs`))}`,
  )
  const program = [
    `$nativeSources = @{ ${natives.join('; ')} }`,
    assignments({ mark, ...values }),
    ...['common', ...scripts].map(script),
  ].join('\n')
  // In turn for PowerShell, Git's bash and cmd.
  const quoted = literal(boot())
  const command = `iex ${quoted} ; exec ${POWERSHELL} ${quoted} ${forCmd()}`
  return {
    command,
    input: bootInput(program),
    marker: mark,
  }
}

/** To cmd the `#` means nothing and the `&` starts a command. To all others this is a comment. */
function forCmd(): string {
  return `# & ${POWERSHELL} ${boot()}`
}

function boot(): string {
  return script('boot').replaceAll(/\r?\n/g, '')
}

/** Until its closing brace arrives this is a syntax error, so half a program does nothing. */
function bootInput(program: string): Buffer {
  const whole = Buffer.from(`. { ${program} }\n`)
  return Buffer.concat([Buffer.from(`\n#${String(whole.length).padStart(8, '0')}`), whole])
}

function requests(steps: readonly Step[]): Buffer {
  const texts = steps.map(({ id, operation, args }) =>
    [id, operation, ...Object.entries(args).map(([name, value]) => `${name}=${word(value)}`)].join(
      ' ',
    ),
  )
  return Buffer.from(`${texts.join(' ; ')} .\n`, 'latin1')
}

function word(argument: Argument): string {
  if (typeof argument === 'number') return `n${argument}`
  if (typeof argument === 'boolean') return `t${Number(argument)}`
  if (typeof argument === 'string') return `s${nameToBytes(argument).toString('base64')}`
  if (Buffer.isBuffer(argument)) return `b${argument.toString('base64')}`
  if (argument.length === 0) return 'e'
  const names = argument.map((name) => nameToBytes(name).toString('latin1'))
  return `l${Buffer.from(names.join('\0'), 'latin1').toString('base64')}`
}

function script(name: string): string {
  return packagedScript(`src/link/powershell/${name}.ps1`)
}
