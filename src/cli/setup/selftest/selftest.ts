import { existsSync } from 'node:fs'
import { arch, homedir, release, type } from 'node:os'
import { defineCommand, UsageError } from '../../command.ts'
import { table } from '../../output.ts'
import { inSession } from '../../session.ts'
import { DSH_OPTION, DshProgram } from '../dsh.ts'
import { HEADLESS, outdatedPlugin, versionOf, workspacePatch } from '../installed.ts'
import { installedPath } from '../profile.ts'
import { withTrial, type Trial } from '../trial.ts'
import { CHECKS, type Check } from './checks.ts'
import { Scratch } from './scratch.ts'

const MARKS = { ok: 'ok  ', skipped: 'skip', failed: 'FAIL' }

interface Result {
  name: string
  outcome: keyof typeof MARKS
  detail?: string
}

/** Runs one check and records how it went. True unless it failed. */
type Attempt = (name: string, check: () => ReturnType<Check>) => Promise<boolean>

export const selftest = defineCommand({
  usage: '[<machine>] [--dsh "<command>"]',
  help: `
Starts your dsh with a built-in model that follows a script, so it needs no API key. In a scratch
folder on the machine, dsh's tools read, write, edit, search, run, stop a job and try to leave the
sandbox. A second connection checks that each happened there. The folder and the session are then
removed. The output is fit for a bug report. The status is 1 if a check fails.

  --dsh "<command>"   How you start dsh, if it is not on PATH`,
  options: DSH_OPTION,
  operands: [0, 1],
  run: ({ values, operands: [typed], json, report }) =>
    inSession(async ({ machines, worlds, signal }) => {
      const name = typed ?? machines.default?.name
      if (name === undefined) throw new UsageError('Name a machine, an ssh alias or user@host.')
      checkInstalled()
      const dsh = new DshProgram(values.dsh)
      const world = worlds.get(await machines.resolve(name))
      const [dshVersion, facts] = await Promise.all([dsh.version(), world.connect(signal)])
      const { sandbox = 'none' } = await world.account()
      const versions = {
        farhand: versionOf(),
        plugin: versionOf(HEADLESS),
        dsh: dshVersion,
        computer: `${type()} ${release()} ${arch()}, Node ${process.version}`,
        machine: `${facts.os} ${facts.arch}, ${facts.system.tools} tools, sandbox: ${sandbox}`,
      }
      if (!json) report(versions, `${table(Object.entries(versions))}\n`)

      const results: Result[] = []
      const attempt: Attempt = async (check, work) => {
        const result = await resultOf(check, work, [facts.home, homedir()])
        signal.throwIfAborted()
        results.push(result)
        if (!json) report(result, describe(result))
        return result.outcome !== 'failed'
      }
      const scratch = new Scratch(world, facts)
      await scratch.create()
      const workspace = `${world.machine.name}:${scratch.workspace}`
      await withTrial(dsh, { profile: HEADLESS, workspace, signal }, (trial) =>
        runChecks(trial, scratch, attempt),
      ).finally(() => scratch.remove())

      const ok = results.every(({ outcome }) => outcome !== 'failed')
      const verdict = ok
        ? `dsh's tools work on ${name}.`
        : `\`farhand doctor ${name}\` may say why. If not, put this output in a bug report.`
      report(
        { ok, versions, checks: results },
        ['', outdatedPlugin([HEADLESS]) ?? [], verdict].flat().join('\n'),
      )
      return ok ? 0 : 1
    }),
})

function checkInstalled(): void {
  workspacePatch()
  if (existsSync(installedPath(HEADLESS, 'dist/selftest.js'))) return
  throw new Error(
    'The plugin in dsh is older than this command, and has no self-test: run `farhand setup`.',
  )
}

async function runChecks(trial: Trial, scratch: Scratch, attempt: Attempt): Promise<void> {
  let context = ''
  const started = await attempt('start', async () => {
    await trial.booted()
    context = (await trial.next('asked')).context
  })
  if (!started) return
  const call = (name: string, args: object, mode = 'workspace-write'): Promise<string> =>
    trial.call({ name, args, mode })
  for (const [name, check] of Object.entries(CHECKS)) {
    await attempt(name, () => check({ scratch, context, call }))
  }
}

async function resultOf(
  name: string,
  check: () => ReturnType<Check>,
  homes: string[],
): Promise<Result> {
  try {
    const said = await check()
    if (typeof said === 'object') return { name, outcome: 'skipped', detail: said.skipped }
    return { name, outcome: 'ok', ...(said && { detail: said }) }
  } catch (error) {
    return { name, outcome: 'failed', detail: fitToShare((error as Error).message, homes) }
  }
}

/** dsh's errors may quote its configuration, and a home folder names the user. */
function fitToShare(text: string, homes: string[]): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    /KEY|PASSWORD|SECRET|TOKEN/i.test(name) && value.length >= 8 ? [value] : [],
  )
  let fit = text.replaceAll(/\bsk-[\w-]{8,}/g, '[hidden]')
  for (const secret of secrets) fit = fit.replaceAll(secret, '[hidden]')
  for (const home of homes) if (home.length > 1) fit = fit.replaceAll(home, '~')
  return fit
}

function describe({ name, outcome, detail = '' }: Result): string {
  const head = `${MARKS[outcome]}  ${name.padEnd('sandbox'.length)}  `
  return (head + detail.replaceAll('\n', `\n${' '.repeat(head.length)}`)).trimEnd()
}
