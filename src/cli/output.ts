import { printable } from '../printable.ts'

/** Progress and warnings. They go to stderr, so that stdout holds only the result. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

export function noteOutage(machine: string): void {
  note(`farhand: the link to ${machine} is down; still trying.`)
}

/** Lines up rows in columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = []
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  }
  const line = (row: readonly string[]): string =>
    indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => line(row).trimEnd()).join('\n')
}
