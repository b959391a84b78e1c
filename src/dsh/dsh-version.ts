import { readFileSync, realpathSync } from 'node:fs'
import { findPackageJSON } from 'node:module'

export const UPDATE_ADVICE = 'Update dsh-farhand, or use dsh 0.1.0-rc.8.'

/** Of the dsh that this process is. */
export function dshVersion(): string {
  const manifest = findPackageJSON('.', realpathSync(process.argv[1] ?? '.'))
  if (manifest === undefined) return '(unknown version)'
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version
}
