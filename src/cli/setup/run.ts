import { once } from 'node:events'
import { constants } from 'node:os'
import { text } from 'node:stream/consumers'
import { RUN_VARIABLE, type RunOptions } from '../../dsh/run/options.ts'
import { parseAddress } from '../../machines/address.ts'
import { defineCommand, UsageError } from '../command.ts'
import { note } from '../output.ts'
import { DSH_OPTION, DshProgram } from './dsh.ts'
import { HEADLESS, outdatedPlugin, workspacePatch } from './installed.ts'

export const run = defineCommand({
  usage: '<machine>:<folder> <task> [options]',
  help: `
Runs dsh once, with that folder as its workspace, and prints the answer. The machine is a name, an
ssh alias or user@host. The status is dsh's own. Nobody is asked to approve a step, so by default
the agent writes only in that folder, the temporary ones and the machine's \`writable\` ones.
Text that is piped in, up to 1 MiB, goes to the model with the task.

  --permission-mode <mode>   read-only, workspace-write or danger-full-access
  --add-dir <folder>         Let the agent write in this folder of the machine too. May be repeated
  --session-id <id>          Go on with an earlier run, in a dsh that can (not 0.1.0-rc.8)
  --stdin                    Wait for the input, however long it takes to begin
  -n, --no-stdin             Leave the input unread, as inside \`while read\`
  --dsh "<command>"          How you start dsh, if it is not on PATH

  farhand run devbox:/srv/app "run the tests, and fix what fails"
  cat err.log | farhand run devbox:/srv/app "explain this error"`,
  options: {
    ...DSH_OPTION,
    'permission-mode': { type: 'string' },
    'add-dir': { type: 'string', multiple: true, default: [] },
    'session-id': { type: 'string' },
    stdin: { type: 'boolean' },
    'no-stdin': { type: 'boolean', short: 'n' },
  },
  operands: [2, Infinity],
  async run({ values, operands: [address = '', ...words], json, report }) {
    parseAddress(address)
    const task = words.join(' ')
    if (task.trim() === '') throw new UsageError('The task is empty.')
    const options: RunOptions = {
      input: values['no-stdin'] ? 'none' : values.stdin ? 'wait' : 'auto',
      permissionMode: values['permission-mode']?.trim().toLowerCase(),
      folders: values['add-dir'],
    }
    const patch = workspacePatch()
    const outdated = outdatedPlugin([HEADLESS])
    // An older plugin would pass over the mode, and give the agent more than was meant.
    if (outdated && options.permissionMode !== undefined) throw new Error(outdated)
    if (outdated) note(`farhand: ${outdated}`)

    const resume = values['session-id'] === undefined ? [] : ['--session-id', values['session-id']]
    // dsh's launcher and its app each take one `--`, and the task may start with a dash.
    const args = ['--profile', HEADLESS, '--patch', patch, '--', ...resume, '--', task]
    const env = {
      ...process.env,
      FARHAND_WORKSPACE: address,
      [RUN_VARIABLE]: JSON.stringify(options),
    }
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
