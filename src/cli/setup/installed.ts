/** The plugin as dsh has it, which is a copy that `farhand setup` made and may have fallen behind. */
import { existsSync, readFileSync } from 'node:fs'
import { packagedPath } from '../../packaged.ts'
import { installedPath, profilesWithPlugin } from './profile.ts'

export const HEADLESS = 'headless'

const CODE = ['dist/index.js', 'dist/shared.js']

export function workspacePatch(): string {
  const patch = installedPath(HEADLESS, 'patches/workspace-on-machine.patch.yml')
  if (existsSync(patch)) return patch
  throw new Error(`The plugin is not in dsh's ${HEADLESS} profile yet: run \`farhand setup\`.`)
}

/** Of this command or, given a profile, of the plugin there. */
export function versionOf(profile?: string): string {
  const file = profile ? installedPath(profile, 'package.json') : packagedPath('package.json')
  return (JSON.parse(readFileSync(file, 'utf8')) as { version: string }).version
}

/** A sentence, if one of these profiles has a plugin that is behind this command. */
export function outdatedPlugin(profiles = profilesWithPlugin()): string | undefined {
  const ours = versionOf()
  const advice = 'run `farhand setup`, and restart dsh if it is open.'
  for (const profile of profiles) {
    if (!existsSync(installedPath(profile, 'package.json'))) continue
    const theirs = versionOf(profile)
    const plugin = `The plugin in dsh's ${profile} profile`
    if (isBefore(theirs, ours)) {
      return `${plugin} is ${theirs}, older than this command (${ours}): ${advice}`
    }
    // Installed from git, two builds can have one version.
    if (theirs === ours && CODE.some((file) => differs(installedPath(profile, file), file))) {
      return `${plugin} is another build of ${ours} than this command: ${advice}`
    }
  }
  return undefined
}

function isBefore(version: string, other: string): boolean {
  // A release comes after its previews: 0.2.0-rc.1, then 0.2.0.
  const key = (each: string): string => (each.includes('-') ? each : `${each}-z`)
  return key(version).localeCompare(key(other), 'en', { numeric: true }) < 0
}

function differs(installed: string, file: string): boolean {
  const ours = packagedPath(file)
  if (!existsSync(ours) || !existsSync(installed)) return false
  return !readFileSync(ours).equals(readFileSync(installed))
}
