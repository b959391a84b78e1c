import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { DSH_OPTION, DshProgram } from './dsh.ts'
import { PackageCopy, removeUnusedCopies } from './package-copy.ts'
import {
  installedSpec,
  PACKAGE_NAME,
  parseProfiles,
  PROFILE_OPTIONS,
  profileFolder,
} from './profile.ts'

export const setup = defineCommand({
  usage: '[--profile <name>] [--dsh "<command>"] [--dry-run]',
  help: `
Installs this copy of the plugin in dsh and checks that it loads. Run it again to upgrade.

  --profile <name>    Only in this profile, rather than in web and headless. May be repeated
  --dsh "<command>"   How you start dsh, as in --dsh "npx @deepseek-ai/dsh"
  --dry-run           Say what would be done`,
  options: { ...PROFILE_OPTIONS, ...DSH_OPTION },
  async run({ values, report }) {
    const profiles = parseProfiles(values.profile ?? ['web', 'headless'])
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
    const dshVersion = (await dsh.run(['--version'])).trim()
    for (const profile of profiles) {
      note(`Installing in the ${profile} profile…`)
      await install(dsh, copy, profile)
    }
    const done = `${PACKAGE_NAME} ${copy.version} is installed in dsh ${dshVersion}, and loads.`
    report({ ...result, dshVersion }, [done, ...nextSteps(dsh, profiles)].join('\n\n'))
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
  const rows = await dsh.run(['--profile', profile, '--dump-config'])
  if (!new RegExp(`name: ['"]?${PACKAGE_NAME}['"]?$`, 'm').test(rows)) {
    throw new Error(
      `pnpm installed ${PACKAGE_NAME}, but dsh's ${profile} profile does not list it.`,
    )
  }
  const load = `import('${PACKAGE_NAME}').catch(({ message }) => { console.log(message) })`
  const cwd = profileFolder(profile)
  const { stdout: fault } = await promisify(execFile)(process.execPath, ['-e', load], { cwd })
  if (fault) throw new Error(`${PACKAGE_NAME} does not load in this dsh: ${fault.trim()}`)
}

function nextSteps({ typed }: DshProgram, profiles: string[]): string[] {
  const steps = {
    web: `Next, start or restart \`${typed} web\`, and open Settings → Machines.`,
    headless: `For a single task:\n  farhand run <ssh host>:<folder> "<task>"`,
  }
  return Object.entries(steps).flatMap(([profile, step]) =>
    profiles.includes(profile) ? step : [],
  )
}
