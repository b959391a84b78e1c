import { Anchors } from '../../dsh/anchors.ts'
import { Machines } from '../../machines/registry.ts'
import { farhandHome } from '../../machines/state.ts'
import { defineCommand } from '../command.ts'
import { DESKTOP, withDesktopAdvice } from './desktop.ts'
import { DSH_OPTION, DshProgram } from './dsh.ts'
import { removeUnusedCopies } from './package-copy.ts'
import { PACKAGE_NAME, parseProfiles, PROFILE_OPTIONS, profilesWithPlugin } from './profile.ts'

export const uninstall = defineCommand({
  usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
  help: `
Removes the plugin from dsh, and retires the remote workspaces so that no old session acts on this
computer instead. Saved machines are kept, and nothing on them is touched.

  --profile <name>    Only from this profile. May be repeated
  --dsh "<command>"   How you start dsh
  --dry-run           Say what would be done`,
  options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
  async run({ values, report }) {
    const dsh = new DshProgram(values.dsh)
    const dryRun = values['dry-run'] === true
    const installed = profilesWithPlugin()
    const wanted = values.profile ? parseProfiles(values.profile) : installed
    const absent = wanted.find((profile) => !installed.includes(profile))
    if (absent) throw new Error(`${PACKAGE_NAME} is not installed in the ${absent} profile.`)

    if (!dryRun && wanted.length > 0) await dsh.version()
    // Profiles share their sessions, so even one without the plugin could reopen a remote one.
    const anchors = new Anchors()
    const retired = (dryRun ? anchors.list() : anchors.retire()).map(
      ({ machineName, path }) => `${machineName}:${path}`,
    )
    // This dsh may have no right to the desktop app's profile, which must not hold up the others.
    const inOrder = wanted.toSorted((a, b) => Number(a === DESKTOP) - Number(b === DESKTOP))
    for (const profile of dryRun ? [] : inOrder) {
      await dsh
        .run(['plugin', '--profile', profile, 'remove', PACKAGE_NAME])
        .catch((error: Error) => {
          throw profile === DESKTOP ? withDesktopAdvice(error, 'uninstall') : error
        })
      removeUnusedCopies(profile)
    }

    const [retire, remove] = dryRun ? ['Would retire', 'Would remove'] : ['Retired', 'Removed']
    const lines = [
      ...retired.map((place) => `${retire} ${place}`),
      ...wanted.map((profile) => `${remove} ${PACKAGE_NAME} from the ${profile} profile.`),
      ...(wanted.length === 0 ? [`No profile has ${PACKAGE_NAME}.`] : []),
      ...whatRemains(),
    ]
    report({ profiles: wanted, retired, dryRun }, lines.join('\n'))
  },
})

function whatRemains(): string[] {
  try {
    const machines = new Machines().list()
    const enrolled = machines.filter(({ source }) => source === 'fleet').map(({ name }) => name)
    return [
      machines.length > 0 && `Your machines stay saved in ${farhandHome()}.`,
      enrolled.length > 0 && `Still enrolled, until \`farhand revoke\`: ${enrolled.join(', ')}.`,
    ].filter((line) => line !== false)
  } catch (error) {
    // The plugin is gone all the same.
    return [(error as Error).message]
  }
}
