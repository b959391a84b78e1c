import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { parseAddress } from '../../machines/address.ts'
import { defineCommand, UsageError } from '../command.ts'
import { DSH_OPTION, DshProgram } from './dsh.ts'
import { PACKAGE_NAME, profileFolder } from './profile.ts'

const PROFILE = 'headless'
const PATCH = 'patches/workspace-on-machine.patch.yml'

export const run = defineCommand({
  usage: '<machine>:<folder> <task> [--dsh "<command>"]',
  help: `
Runs dsh once, with that folder as its workspace, and prints the answer. The machine is a name, an
ssh alias or user@host. The status is dsh's own. Nobody is asked to approve anything, so the agent
writes only in that folder and the temporary ones, unless DSH_PERMISSION_MODE=danger-full-access.

  --dsh "<command>"   How you start dsh, if it is neither on PATH nor the one that you last started

  farhand run devbox:/srv/app "run the tests, and fix what fails"`,
  options: DSH_OPTION,
  operands: [2, Infinity],
  async run({ values, operands: [address = '', ...words], json, report }) {
    parseAddress(address)
    const task = words.join(' ')
    if (task.trim() === '') throw new UsageError('The task is empty.')
    const patch = join(profileFolder(PROFILE), 'node_modules', PACKAGE_NAME, PATCH)
    if (!existsSync(patch)) {
      throw new Error(`The plugin is not in dsh's ${PROFILE} profile yet: run \`farhand setup\`.`)
    }

    // dsh's launcher and its app each take one `--`, and the task may start with a dash.
    const args = ['--profile', PROFILE, '--patch', patch, '--', '--', task]
    const env = { ...process.env, FARHAND_WORKSPACE: address }
    const dsh = new DshProgram(values.dsh)
    if (!json) dsh.become(args, env)

    // A second signal cuts dsh's clean-up short. So it leaves our process group and is told once,
    // except on Windows, where the console tells it.
    const detached = process.platform !== 'win32'
    const stdout = json ? 'pipe' : 'inherit'
    const child = await dsh.start(args, { env, detached, stdio: ['inherit', stdout, 'inherit'] })
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => detached && !child.killed && child.kill(signal))
    }
    const [answer] = await Promise.all([child.stdout && text(child.stdout), once(child, 'close')])
    const exitCode = child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL']
    if (json) report({ answer: answer?.trimEnd(), exitCode }, '')
    return exitCode
  },
})
