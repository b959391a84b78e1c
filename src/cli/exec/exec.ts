import { constants } from 'node:os'
import { shellQuote } from '../../shell-quote.ts'
import { execOnAll, machineTarget, statusOf, succeeded } from '../../exec/exec.ts'
import type { ExecResult, ExecTarget } from '../../exec/exec.ts'
import { isHub } from '../../transfer/hub/site.ts'
import { isPattern, selectMachines, splitSelectors } from '../../exec/select.ts'
import { defineCommand, UsageError, type Command } from '../command.ts'
import { note } from '../output.ts'
import { attached } from './attached.ts'
import { gatheringPrinter } from './gathering-printer.ts'
import { inSession, type Session } from '../session.ts'

const MAX_BYTES = 1024 * 1024
const MAX_TIMEOUT_SECONDS = 7 * 86_400
const TIMED_OUT = 124
const NOT_REACHED = 255

export const exec: Command = defineCommand({
  usage: '<machines> [options] <command>',
  help: `
Runs a command in the home folder of one machine, several, or all that match a pattern.
One word is a line for the shell; several are a program and its arguments.

  farhand exec devbox ls -l 'My Files'
  farhand exec web1,web2 'df -h / | tail -1'
  farhand exec 'fleet-*' --timeout 30 uptime

  -t, --timeout <seconds>  end the command after this long

One named machine gets your input, and its output and exit status are passed on untouched
(124 timed out, 255 not reached). Several run in parallel, and identical outputs are grouped,
up to the last 1 MiB of each; the exit status is then 0 if all succeeded, else 1.`,
  options: { timeout: { type: 'string', short: 't' } },
  operands: [1, 1],
  takesRest: true,
  restAfter: 1,
  async run({ values, operands: [names], rest, json, report }) {
    const command = commandOf(rest)
    const timeoutMs = values.timeout === undefined ? undefined : secondsOf(values.timeout) * 1000
    const selectors = splitSelectors(names!)
    return inSession(async (session) => {
      const targets = await targetsOf(selectors, session)
      const options = { timeoutMs, maxBytes: MAX_BYTES, signal: session.signal }
      if (!json && selectors.length === 1 && !isPattern(selectors[0]!)) {
        const [result] = await execOnAll(targets.map(attached), command, options)
        return statusAlone(result!)
      }
      const printer = gatheringPrinter(targets, session, (text) => json || report(null, text))
      const results = await execOnAll(targets, command, {
        ...options,
        onResult: printer.add,
      }).finally(printer.flush)
      if (json) report(results, '')
      return results.every(succeeded) ? 0 : 1
    })
  },
})

function commandOf(words: string[]): string {
  if (words.join('').trim() === '') throw new UsageError('Give a command to run.')
  return words.length === 1 ? words[0]! : words.map(shellQuote).join(' ')
}

function secondsOf(text: string): number {
  const seconds = Number(text.replace(/s$/, ''))
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds
  throw new UsageError(`--timeout takes seconds, up to a week's; not ${JSON.stringify(text)}.`)
}

async function targetsOf(
  selectors: string[],
  { machines, worlds }: Session,
): Promise<ExecTarget[]> {
  if (selectors.some(isHub)) throw new UsageError('hub is this computer: run the command directly.')
  const known = await Promise.all(
    selectors.map(async (selector) =>
      isPattern(selector) ? selector : (await machines.resolve(selector)).id,
    ),
  )
  return selectMachines(machines, known).map((machine) => machineTarget(worlds.get(machine)))
}

function statusAlone(result: ExecResult): number {
  const { machine, exitCode, signal, timedOut, error } = result
  if (timedOut || exitCode === null) note(`farhand: ${error ?? `${machine}: ${statusOf(result)}`}`)
  if (timedOut) return TIMED_OUT
  return exitCode ?? (signal ? 128 + constants.signals[signal as NodeJS.Signals] : NOT_REACHED)
}
