// rc.8 behind a later dsh's rule for the desktop profile. The first argument says whose command this
// is: `npm`'s may not touch that profile, and the `app`'s may only manage its plugins.
// dsh: apps/desktop-host/src/cli.ts at 032cd273, apps/cli/src/args.ts at 0bf0afd7
import { spawnSync } from 'node:child_process'

const [kind, ...args] = process.argv.slice(2)
const onDesktop = args[args.indexOf('--profile') + 1] === 'desktop'
if (onDesktop && !(kind === 'app' && args[0] === 'plugin')) {
  console.error('error: profile "desktop" is managed exclusively by the Electron application')
  process.exit(1)
}
process.exit(spawnSync('dsh', args, { stdio: 'inherit' }).status)
