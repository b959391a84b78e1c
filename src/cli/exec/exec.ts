import { execOnAll, type ExecOptions } from '../../exec/exec.ts'
import { statusOf, succeeded, type ExecResult } from '../../exec/results.ts'
import { machineTarget, type ExecTarget } from '../../exec/target.ts'
import { isPattern, splitSelectors } from '../../machines/select.ts'
import { shellQuote } from '../../shell-quote.ts'
import { defineCommand, UsageError, type Command, type Report } from '../command.ts'
import { startDetached } from '../jobs/detach.ts'
import { countOf, secondsOf } from '../numbers.ts'
import { note } from '../output.ts'
import { exitStatusOf, inSession, worldsOf, type Session } from '../session.ts'
import { attached } from './attached.ts'
import { gatheringPrinter } from './gathering-printer.ts'
import { fed, inputState, MAX_INPUT_MIB, wholeInput, type InputState } from './input.ts'

const MAX_BYTES = 1024 * 1024
const TIMED_OUT = 124
const NOT_REACHED = 255
const NO_INPUT_FOR_JOBS =
  'A job takes no input, so nothing was run. Send it with farhand cp, or use --no-input.'

interface Run {
  command: string
  targets: ExecTarget[]
  options: ExecOptions
  input: InputState
}

export const exec: Command = defineCommand({
  usage: '<machines> [options] <command>',
  help: `
Runs a command in the home folder of one machine or many.
One word is a line for the shell; several are a program and its arguments.

  farhand exec devbox ls -l 'My Files'
  farhand exec web1,web2 'sudo tee /etc/app.conf' < app.conf
  farhand exec '@web,!web3' --parallel 2 --fail-fast ./deploy.sh
  farhand exec gpu --detach --name train --cwd '~/x' 'python train.py'

  -C, --cwd <folder>       start there
  -d, --detach             start it as a job that runs on without this computer; see farhand jobs
  --name <name>            what to call that job
  -t, --timeout <seconds>  end the command after this long
  -n, --no-input           pass no input on
  --parallel <count>       work on this many machines at a time
  --fail-fast              start no more after a failure; one at a time unless --parallel

One named machine's output and exit status are passed on untouched (124 timed out, 255 not
reached). Several each get your input, up to ${MAX_INPUT_MIB} MiB. Their identical outputs are grouped,
up to the last 1 MiB of each; the exit status is then 0 if all succeeded, else 1.`,
  options: {
    cwd: { type: 'string', short: 'C' },
    detach: { type: 'boolean', short: 'd' },
    name: { type: 'string' },
    timeout: { type: 'string', short: 't' },
    'no-input': { type: 'boolean', short: 'n' },
    parallel: { type: 'string' },
    'fail-fast': { type: 'boolean' },
  },
  operands: [1, 1],
  takesRest: true,
  restAfter: 1,
  async run({ values, operands: [names], rest, json, report }) {
    const command = commandOf(rest)
    const selectors = splitSelectors(names!)
    const { cwd, name, detach, 'fail-fast': failFast } = values
    const unfit = (detach ? ['timeout', 'parallel', 'fail-fast'] : ['name']).find(
      (key) => key in values,
    )
    if (unfit)
      throw new UsageError(`--${unfit} ${detach ? 'does not go' : 'goes only'} with --detach.`)
    const parallel = countOf('--parallel', values.parallel) ?? (failFast ? 1 : undefined)
    const seconds = secondsOf('--timeout', values.timeout)
    const limits = { timeoutMs: seconds && seconds * 1000, maxBytes: MAX_BYTES, parallel, failFast }

    return inSession(async (session) => {
      const { signal } = session
      const worlds = await worldsOf(selectors, session)
      const input = values['no-input'] ? 'none' : await inputState()
      try {
        if (detach) {
          // `tee file` with no input would empty the file.
          if (input === 'begun') throw new Error(NO_INPUT_FOR_JOBS)
          return await startDetached(worlds, { name, command, cwd }, signal, report)
        }
        const targets = worlds.map((world) => machineTarget(world, { cwd, withholdsNothing: true }))
        const run = { command, targets, input, options: { ...limits, signal } }
        const isAlone = !json && selectors.length === 1 && !selectors.some(isPattern)
        return await (isAlone ? runAlone(run) : runGathered(run, session, json, report))
      } finally {
        if (input !== 'none') process.stdin.destroy()
      }
    })
  },
})

function commandOf(words: string[]): string {
  if (words.join('').trim() === '') throw new UsageError('Give a command to run.')
  return words.length === 1 ? words[0]! : words.map(shellQuote).join(' ')
}

async function runAlone({ command, targets, options, input }: Run): Promise<number> {
  const joined = (input === 'none' ? targets : targets.map(fed)).map(attached)
  const result = (await execOnAll(joined, command, options))[0]!
  const { machine, signal, timedOut, interrupted, fault } = result
  if (fault || (!interrupted && (timedOut || signal)))
    note(`farhand: ${machine}: ${statusOf(result)}`)
  options.signal?.throwIfAborted()
  if (timedOut) return TIMED_OUT
  return exitStatusOf(result) ?? NOT_REACHED
}

async function runGathered(
  { command, targets, options, input }: Run,
  session: Session,
  json: boolean,
  report: Report,
): Promise<number> {
  const isSilent = input === 'silent'
  // Machines that wait for their turn need the input kept for them.
  const streamed = isSilent && (options.parallel ?? Infinity) >= targets.length
  if (isSilent && !streamed) note('Waiting for the input to end. If there is none, use --no-input.')
  const whole = input === 'none' || streamed ? undefined : await wholeInput(session.signal)

  const printer = gatheringPrinter(targets, session, (text) => json || report(null, text))
  const results = await execOnAll(streamed ? targets.map(fed) : targets, command, {
    ...options,
    input: whole,
    onResult: printer.add,
  }).finally(printer.flush)
  if (json) report(results.map(forPrograms), '')
  session.signal.throwIfAborted()
  return results.every(succeeded) ? 0 : 1
}

function forPrograms({ fault, ...result }: ExecResult): object {
  return { ...result, ...(fault && { error: fault.message, errorCode: fault.code }) }
}
