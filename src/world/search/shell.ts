import { shellQuote } from '../../shell-quote.ts'

export function assign(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${shellQuote(String(value))}\n`)
    .join('')
}

/** The same path, in a form that no tool takes for an option. */
export function fromHere(path: string): string {
  return path.startsWith('/') ? path : `./${path}`
}
