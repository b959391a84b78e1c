// The one line of sh, in latin1, that the far side of a copy is given.
import { gzipSync } from 'node:zlib'
import { toBytes, type Bytes } from '../../bytes.ts'
import { shellQuote } from '../../shell-quote.ts'

/** Keeps each command far below any system's limit on arguments. */
const MAX_COMMAND_BYTES = 48 * 1024

/** A command; with `args`, one that may take those of its like too. */
export interface LineCommand {
  command: Bytes
  args?: Bytes
}

export const quote = (text: Bytes): Bytes => shellQuote(text).replaceAll('\n', `'"$nl"'`)

export const quoteName = (name: Bytes): Bytes => (name === '' ? '.' : quote(`./${name}`))

export const entering = (folder: string): Bytes => `enter ${quote(toBytes(folder))}`

export function commandsOf(calls: LineCommand[]): Bytes[] {
  const commands: Bytes[] = []
  for (const [index, { command, args }] of calls.entries()) {
    const joins = args !== undefined && calls[index - 1]?.command === command
    if (joins && commands.at(-1)!.length < MAX_COMMAND_BYTES)
      commands.push(`${commands.pop()} ${args}`)
    else commands.push(args === undefined ? command : `${command} ${args}`)
  }
  return commands
}

/** Commands as one, whose outputs follow each other. */
export const block = (commands: Bytes[]): Bytes => `{ ${commands.join('; ')}; }`

/** As common.sh reads it. */
export function inputOf(commands: Bytes[]): Buffer {
  const line = `${block(commands)}\n`
  return Buffer.from(`${line.length}\n${line}`, 'latin1')
}

/** The same compressed, for an input whose rest cannot be. The machine must be able to read blocks. */
export function packedInputOf(commands: Bytes[]): Buffer {
  const packed = gzipSync(Buffer.from(block(commands), 'latin1'))
  return Buffer.concat([Buffer.from(`${packed.length} packed\n`), packed])
}
