/** A PowerShell string with nothing expanded. Typographic quotes end one too. */
export function literal(text: string): string {
  return `'${text.replaceAll(/['\u2018-\u201b]/g, '$&$&')}'`
}

export function assignments(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `$${name} = ${typeof value === 'number' ? value : literal(value)}\n`)
    .join('')
}
