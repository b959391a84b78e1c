import { packagedText } from '../../packaged.ts'
import { shellQuote } from '../../shell-quote.ts'

/** Without comments and indentation, since it travels with every search. */
export function shellSource(name: string): string {
  return packagedText(`src/world/search/${name}`).replace(/^\s*(#.*\n)?/gm, '')
}

export function assign(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${shellQuote(String(value))}\n`)
    .join('')
}

/** The same path, in a form that no tool takes for an option. */
export function fromHere(path: string): string {
  return path.startsWith('/') ? path : `./${path}`
}
