import { stripVTControlCharacters } from 'node:util'

const MAX_LINE_LENGTH = 200

/** Text from another machine, made safe to show on a terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '')
}

/** A program's last words, fit to quote inside a sentence. */
export function lastLine(output: string): string {
  const text = printable(output).trim()
  const start = text.lastIndexOf('\n') + 1
  return text.slice(start, start + MAX_LINE_LENGTH).replace(/\.$/, '')
}
