import { packagedScript } from '../../packaged.ts'
import { shellQuote } from '../../shell-quote.ts'
import type { ChannelStart } from '../../ssh/connection.ts'
import type { Dialect, Launch, Step, TerminalSize } from '../dialect.ts'
import { newMark, partMark } from '../frames.ts'
import { nameToBytes } from '../names.ts'
import type { Argument } from '../protocol/request.ts'

/** Reads one line and runs it. `read` never reads ahead, so raw bytes can follow the line. */
const RUN_LINE =
  'read -r line && { [ -n "$line" ] || read -r line; } && eval "$(printf %b "${line#?}")"'
const RUN_LINE_COMMAND = `exec /bin/sh -c '${RUN_LINE}'`

const LANE_PARTS = [
  ['replies', 'lane', 'greeting', 'state', 'lease'],
  ['files', 'excerpt', 'changes', 'launch', 'output', 'jobs', 'strays', 'terminals'],
].flat()

/** The far side in POSIX sh. Strings here hold one byte in each character. */
export const posixDialect: Dialect = {
  lane(mark: string): ChannelStart {
    const program = [
      assign('mark', mark),
      assign('part_mark', partMark(mark)),
      supervisorScripts(),
      processTreeScript(),
      ...LANE_PARTS.map((name) => script(`${name}.sh`)),
      'printf %s "$mark"; serve',
    ].join('\n')
    return {
      command: 'exec /bin/sh -s lane',
      // The blank line feeds a start-up file that asks a question. A shell that a start-up file
      // put in our place has no $1, so it runs none of this.
      input: bytes(
        `\n{ [ "$1" = lane ] && eval "$(printf %b ${shellQuote(oneLine(program))})"; }\n`,
      ),
      marker: mark,
    }
  },

  // Until its closing brace arrives this is a syntax error, so half a request does nothing.
  requests(steps: readonly Step[], worker: number): Buffer {
    const [{ id, operation, args, inLane }, ...others] = steps as [Step, ...Step[]]
    const followers = others.flatMap((step) => [
      ...assignments(step.args),
      `answer ${step.id} ${step.operation}`,
    ])
    const commands = [
      `followers() { ${followers.join(' && ') || ':'}; }`,
      ...assignments(args),
      `${inLane ? 'in_lane' : 'in_worker'} ${id} ${operation} ${worker}`,
    ]
    return bytes(`{ ${commands.join('; ')}\n}\n`)
  },

  packedPayload: (gzipped: Buffer): Buffer => Buffer.from(gzipped.toString('base64')),

  argv: (argv: readonly string[]): readonly string[] => argv,

  stream: (launch: Launch, stdin: 'ignore' | 'pipe'): ChannelStart => ({
    command: RUN_LINE_COMMAND,
    input: launchLine('stream', launch, { hasInput: stdin === 'pipe' }),
    marker: launch.mark,
  }),

  terminal(
    launch: Launch,
    { rows, cols }: TerminalSize,
  ): { start: ChannelStart; launchLine: Buffer } {
    // A terminal echoes and cuts long lines, so the line waits until it has been made raw.
    const marker = launch.mark.replaceAll(/\W/g, '')
    const makeRaw = `stty raw -echo; printf ${marker}`
    return {
      start: { command: `exec /bin/sh -c '${makeRaw}; ${RUN_LINE}'`, input: '', marker, tty: true },
      launchLine: launchLine('terminal', launch, { rows, cols }),
    }
  },
}

/** Defines `started`, `boot_id` and `signal_tree`, for any script that ends processes. */
export function processTreeScript(): string {
  return `${assign('members_awk', script('members.awk'))}\n${script('tree.sh')}`
}

/** A channel whose output is a file's bytes from an offset on. */
export function fileFrom(path: string, offset: number, gzipped: boolean): ChannelStart {
  const marker = newMark()
  const tail = `PATH=/usr/bin:/bin:$PATH; exec tail -c +${offset + 1} ${word(path)}`
  return {
    command: RUN_LINE_COMMAND,
    input: commentLine(`printf %s ${word(marker)}; ${tail}${gzipped ? ' | gzip -3' : ''}`),
    marker,
  }
}

function launchLine(entry: string, launch: Launch, more: Step['args']): Buffer {
  const { mark, record = '/dev/null/none', cwd, prelude = '', environment, argv } = launch
  const program = [
    'set +aCefuvx',
    supervisorScripts(),
    script('launch.sh'),
    script('stream.sh'),
    ...assignments({ mark, record, cwd, prelude, environment, argv, ...more }),
    entry,
  ].join('\n')
  return commentLine(program)
}

/** For RUN_LINE. The # makes it a comment to any other shell. */
function commentLine(program: string): Buffer {
  return bytes(`\n#${oneLine(program).replaceAll(/[\x80-\xff]/g, octal)}\n`)
}

function supervisorScripts(): string {
  return ['supervisor', 'starter'].map((name) => assign(name, script(`${name}.sh`))).join('\n')
}

function assignments(args: Step['args']): string[] {
  return Object.entries(args).map(
    ([name, value]) => `arg_${name.replaceAll(/[A-Z]/g, '_$&').toLowerCase()}=${word(value)}`,
  )
}

/** A list is one word for `eval "set -- …"`. Bytes are one word for `printf %b`. */
function word(argument: Argument): string {
  if (typeof argument === 'boolean') return argument ? 'yes' : "''"
  if (typeof argument === 'number') return String(argument)
  if (typeof argument === 'string') return shellQuote(nameToBytes(argument).toString('latin1'))
  if (!Buffer.isBuffer(argument)) return shellQuote(argument.map(word).join(' '))
  // No shell variable holds NUL, and old versions of bash use 01 and 7f themselves.
  // oxlint-disable-next-line no-control-regex
  return `'${argument.toString('latin1').replaceAll(/[\0\x01\x7f\\']/g, octal)}'`
}

function oneLine(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replaceAll(/[\0-\x1f\x7f\\]/g, octal)
}

function octal(byte: string): string {
  return `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`
}

function assign(name: string, value: string): string {
  // Were the name exported already, the value would reach every process.
  return `unset ${name}; ${name}=${shellQuote(value)}`
}

function bytes(text: string): Buffer {
  return Buffer.from(text, 'latin1')
}

function script(name: string): string {
  return packagedScript(`src/link/posix/${name}`)
}
