export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}

/** Prints a Markdown table whose columns are the rows' keys. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))]
  const cells = [columns, ...rows.map((row) => columns.map((column) => show(row[column])))]
  const widths = columns.map((_, index) => Math.max(...cells.map((row) => row[index]!.length)))
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  )
  const lines = cells.map((row) => row.map((cell, index) => cell.padEnd(widths[index]!)))
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`)
}

function show(value: string | number | undefined): string {
  return typeof value === 'number' ? value.toFixed(Math.abs(value) < 10 ? 1 : 0) : (value ?? '')
}
