import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { DESKTOP, hasDesktopApp, withDesktopAdvice } from './desktop.ts'
import { DSH_OPTION, DshProgram } from './dsh.ts'
import { PackageCopy, removeUnusedCopies } from './package-copy.ts'
import {
  installedSpec,
  manifestOf,
  PACKAGE_NAME,
  parseProfiles,
  PROFILE_OPTIONS,
  profileFolder,
} from './profile.ts'
import { withTrial } from './trial.ts'

export const setup = defineCommand({
  usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
  help: `
Installs this copy of the plugin in dsh, and starts dsh once to check that it loads. If it does not,
the profile is put back as it was. Run it again to upgrade.

  --profile <name>    Only in this profile, rather than in web, headless and the desktop app's.
                      May be repeated
  --dsh "<command>"   How you start dsh, as in --dsh "npx @deepseek-ai/dsh". It is remembered
  --dry-run           Say what would be done`,
  options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
  async run({ values, report }) {
    const usual = ['web', 'headless', ...(hasDesktopApp() ? [DESKTOP] : [])]
    const profiles = parseProfiles(values.profile ?? usual)
    const dsh = new DshProgram(values.dsh)
    const copy = new PackageCopy()
    const result = { version: copy.version, profiles, dryRun: values['dry-run'] === true }
    if (result.dryRun) {
      const plan = profiles.flatMap((profile) => [
        `Would copy ${PACKAGE_NAME} ${copy.version} into ${profileFolder(profile)}, and run:`,
        `  ${dsh.typed} plugin --profile ${profile} add ${copy.spec}`,
      ])
      return report(result, plan.join('\n'))
    }
    const dshVersion = await dsh.version()
    const installed: string[] = []
    for (const profile of profiles) {
      note(`Installing in the ${profile} profile…`)
      try {
        await install(dsh, copy, profile)
        installed.push(profile)
      } catch (cause) {
        if (profile !== DESKTOP) throw cause
        const advised = withDesktopAdvice(cause as Error, 'setup')
        if (values.profile) throw advised
        note(advised.message)
      }
    }
    const booted = installed.some((profile) => profile !== DESKTOP)
    if (booted && values.dsh !== undefined) dsh.remember()
    const done = `${PACKAGE_NAME} ${copy.version} is installed in dsh ${dshVersion}${booted ? ', and loads' : ''}.`
    const text = [done, ...nextSteps(dsh, installed)].join('\n\n')
    report({ ...result, profiles: installed, dshVersion }, text)
  },
})

/** A plugin that fails to load stops dsh from booting, so the profile goes back as it was. */
async function install(dsh: DshProgram, copy: PackageCopy, profile: string): Promise<void> {
  const pnpm = (...args: string[]): Promise<string> =>
    dsh.run(['plugin', '--profile', profile, ...args])
  const previous = installedSpec(profile)
  copy.placeIn(profile)
  try {
    await pnpm('add', copy.spec)
    await verify(dsh, profile)
  } catch (error) {
    if (installedSpec(profile) !== previous) {
      await (previous ? pnpm('add', `${PACKAGE_NAME}@${previous}`) : pnpm('remove', PACKAGE_NAME))
    }
    throw error
  } finally {
    removeUnusedCopies(profile)
  }
}

async function verify(dsh: DshProgram, profile: string): Promise<void> {
  if (!manifestOf(profile)?.dsh?.profile?.bundles?.includes(PACKAGE_NAME)) {
    throw new Error(
      `pnpm installed ${PACKAGE_NAME}, but dsh's ${profile} profile does not list it.`,
    )
  }
  if (profile === DESKTOP) return
  await withTrial(dsh, { profile }, (trial) => trial.booted()).catch((cause: Error) => {
    const what = `dsh's ${profile} profile does not start with this ${PACKAGE_NAME}, so it was not installed.`
    throw new Error(`${what}\n${cause.message}`, { cause })
  })
}

function nextSteps({ typed }: DshProgram, profiles: string[]): string[] {
  const steps = {
    web: `Next, start or restart \`${typed} web\`, and open Settings → Machines.`,
    [DESKTOP]:
      'Start the desktop app, and look for Settings → Machines: only it can load the plugin.',
    headless:
      'To try a machine with no API key, and then to give it a task:\n' +
      '  farhand selftest <ssh host>\n  farhand run <ssh host>:<folder> "<task>"',
  }
  return Object.entries(steps).flatMap(([profile, step]) =>
    profiles.includes(profile) ? step : [],
  )
}
