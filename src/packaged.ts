import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** Where a file that ships in the package is, given its path from the package's root. */
export function packagedPath(path: string): string {
  return fileURLToPath(import.meta.resolve(`#package/${path}`))
}

export function packagedText(path: string): string {
  return readFileSync(packagedPath(path), 'utf8')
}

const scripts = new Map<string, string>()

/** A script that is sent to machines, less its comment lines, blank lines and indentation. */
export function packagedScript(path: string): string {
  const script = scripts.get(path) ?? packagedText(path).replaceAll(/^ *((#|\/\/).*\n|\n)?/gm, '')
  scripts.set(path, script)
  return script
}
