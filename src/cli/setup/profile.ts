import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { dshHome } from '../../machines/state.ts'
import { UsageError } from '../command.ts'

export const PACKAGE_NAME = 'dsh-farhand'

export const PROFILE_OPTIONS = {
  profile: { type: 'string', multiple: true },
  'dry-run': { type: 'boolean' },
} as const

/** Takes `--profile a --profile b` and `--profile a,b` alike. */
export function parseProfiles(typed: readonly string[]): string[] {
  const names = typed.flatMap((list) => list.split(',')).map((name) => name.trim())
  const bad = names.find((name) => /^(|\.\.?|node_modules|-.*)$|[\\/]/.test(name))
  if (bad !== undefined) throw new UsageError(`${JSON.stringify(bad)} cannot name a dsh profile.`)
  return [...new Set(names)]
}

export function profileFolder(profile: string): string {
  return join(dshHome(), 'profiles', profile)
}

/** A file of the plugin as it is installed in a profile. */
export function installedPath(profile: string, file: string): string {
  return join(profileFolder(profile), 'node_modules', PACKAGE_NAME, file)
}

/** Where the profile's copy of the plugin came from, in pnpm's words, if it has one. */
export function installedSpec(profile: string): string | undefined {
  return manifestOf(profile)?.dependencies?.[PACKAGE_NAME]
}

interface Manifest {
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] } }
}

/** None until dsh has made the profile. */
export function manifestOf(profile: string): Manifest | undefined {
  const file = join(profileFolder(profile), 'package.json')
  if (!existsSync(file)) return undefined
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Manifest
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${(cause as Error).message}`, { cause })
  }
}

export function profilesWithPlugin(): string[] {
  const folder = join(dshHome(), 'profiles')
  return existsSync(folder) ? readdirSync(folder).filter(installedSpec) : []
}
