// Between a line that a person typed or pasted, and its words.
import { CodedError } from '../coded-error.ts'
import { shellQuote } from '../shell-quote.ts'

/** Each with the names of its values. */
export type CommandLineErrorCode =
  /** limit */
  | 'command-too-long'
  /** quote */
  | 'unclosed-quote'
  | 'no-host'
  /** option, for each of these three */
  | 'unknown-option'
  | 'option-needs-value'
  | 'unfit-option'
  /** program, advice: the line starts another program than ssh. */
  | 'not-ssh'
  /** program: a remote command may lead elsewhere, and we cannot tell where. */
  | 'unclear-command'
  /** program: it makes a new container or allocation each time that it runs. */
  | 'new-place-each-time'

/** Its message quotes no more of the line than an option or a program: the rest may be secret. */
export class CommandLineError extends CodedError<CommandLineErrorCode> {
  override readonly name = 'CommandLineError'
}

const MAX_LINE_LENGTH = 16_384

/**
 * Splits as a shell does, expanding nothing. A backslash before a letter or digit stays, so that
 * `C:\Keys\id` and `CORP\al`, as typed on Windows, survive.
 */
export function splitWords(line: string): string[] {
  if (line.length > MAX_LINE_LENGTH) {
    const message = `The command is longer than ${MAX_LINE_LENGTH} characters.`
    throw new CommandLineError('command-too-long', message, { values: { limit: MAX_LINE_LENGTH } })
  }
  const pieces =
    /\\\r?\n|(\s+)|'([^']*)'|"((?:\\[^]|[^"\\])*)"|(?<!^|[\s=])\\(\\)|\\([ '"@!$;&|()#])|(['"])|([^])/g
  const words: string[] = []
  let inWord = false
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, backslash, escaped, quote, plain] = match
    if (quote) {
      const message = `The command has a ${quote} that is never closed.`
      throw new CommandLineError('unclosed-quote', message, { values: { quote } })
    }
    const unescaped = double?.replaceAll(/^\\\\|\\(["\\$`])/g, (all, char?: string) => char ?? all)
    const text = single ?? unescaped ?? backslash ?? escaped ?? plain
    if (blank) inWord = false
    // What is left is a line continuation, which joins and adds nothing.
    if (text === undefined) continue
    words.push((inWord ? words.pop() : '') + text)
    inWord = true
  }
  return words
}

/** A line that `splitWords`, and a shell, read back as these words. */
export function joinWords(words: readonly string[]): string {
  const isPlain = (word: string): boolean => /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)
  return words.map((word) => (isPlain(word) ? word : shellQuote(word))).join(' ')
}
