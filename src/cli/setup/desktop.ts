/**
 * The desktop app has a profile of its own. Only the `dsh` command that comes with the app may change
 * it, and only the app may boot it.
 *
 * dsh: apps/desktop-host/src/cli.ts at 032cd273, apps/cli/src/plugin.ts at 3147ec15
 */
import { manifestOf } from './profile.ts'

export const DESKTOP = 'desktop'

/** For a failure in that profile. */
export function withDesktopAdvice(cause: Error, command: string): Error {
  const advice =
    'For the desktop app, quit it, and name the dsh command that comes with it:\n' +
    `  farhand ${command} --profile desktop --dsh "<that command>"`
  return new Error(`${cause.message}\n${advice}`, { cause })
}

export function hasDesktopApp(): boolean {
  return manifestOf(DESKTOP) !== undefined
}
