import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** Where a file that ships in the package is, given its path from the package's root. */
export function packagedPath(path: string): string {
  return fileURLToPath(import.meta.resolve(`#package/${path}`))
}

export function packagedText(path: string): string {
  return readFileSync(packagedPath(path), 'utf8')
}
