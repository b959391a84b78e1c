import { constants } from 'node:os'
import { finished } from 'node:stream/promises'
import { shellQuote } from '../../shell-quote.ts'
import {
  execOnAll,
  groupResults,
  machineTarget,
  statusOf,
  succeeded,
} from '../../world/across/exec.ts'
import type { ExecResult, ExecTarget } from '../../world/across/exec.ts'
import { isHub } from '../../world/across/hub/site.ts'
import { isPattern, selectMachines, splitSelectors } from '../../world/across/select.ts'
import { defineCommand, UsageError, type Command } from '../command.ts'
import { note } from '../output.ts'
import { inSession, type Session } from './session.ts'

const MAX_BYTES = 1024 * 1024
const MAX_TIMEOUT_SECONDS = 7 * 86_400
/** Results wait this long for others like them, and no longer for a slow or dead machine. */
const GATHER_MS = 3000
const TIMED_OUT = 124
const NOT_REACHED = 255

export const exec: Command = defineCommand({
  usage: '<machines> [options] -- <command>',
  help: `
Runs a command in the home folder of one machine, several, or all that match a pattern.
One word is a line for the shell; several are a program and its arguments.

  farhand exec devbox -- ls -l 'My Files'
  farhand exec web1,web2 'df -h / | tail -1'
  farhand exec 'fleet-*' --timeout 30 uptime

  -t, --timeout <seconds>  end the command after this long

One named machine gets your input, and its output and exit status are passed on untouched
(124 timed out, 255 not reached). Several run in parallel, and identical outputs are grouped,
up to the last 1 MiB of each; the exit status is then 0 if all succeeded, else 1.`,
  options: { timeout: { type: 'string', short: 't' } },
  operands: [1, Infinity],
  takesRest: true,
  async run({ values, operands: [names, ...words], rest, json, report }) {
    const command = commandOf([...words, ...rest])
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

/** Joins a command to this process's own streams. */
function attached(target: ExecTarget): ExecTarget {
  const stdin = process.stdin.isTTY ? 'ignore' : 'pipe'
  return {
    name: target.name,
    async start(command, spec) {
      const running = await target.start(command, {
        ...spec,
        stdio: { stdin, stdout: 'pipe', stderr: 'pipe' },
      })
      // The command may end without reading its input.
      if (running.stdin) process.stdin.pipe(running.stdin).on('error', () => {})
      running.stdout!.pipe(process.stdout, { end: false })
      running.stderr!.pipe(process.stderr, { end: false })
      const drained = Promise.allSettled([finished(running.stdout!), finished(running.stderr!)])
      const done = running.done
        .then((outcome) => drained.then(() => outcome))
        .finally(() => process.stdin.destroy())
      return { stdin: undefined, stdout: undefined, stderr: undefined, collected: {}, done }
    },
  }
}

function statusAlone(result: ExecResult): number {
  const { machine, exitCode, signal, timedOut, error } = result
  if (timedOut || exitCode === null) note(`farhand: ${error ?? `${machine}: ${statusOf(result)}`}`)
  if (timedOut) return TIMED_OUT
  return exitCode ?? (signal ? 128 + constants.signals[signal as NodeJS.Signals] : NOT_REACHED)
}

function gatheringPrinter(
  targets: ExecTarget[],
  { status }: Session,
  print: (text: string) => unknown,
): { add: (result: ExecResult) => void; flush: () => void } {
  const waiting = new Set(targets.map(({ name }) => name))
  const gathered: ExecResult[] = []
  let timer: NodeJS.Timeout | undefined
  const showWaiting = (): void => {
    const done = targets.length - waiting.size
    if (waiting.size === 0) return
    status.show(
      done / targets.length,
      () => `${done}/${targets.length}, waiting for ${[...waiting].join(', ')}`,
    )
  }
  const flush = (): void => {
    clearTimeout(timer)
    timer = undefined
    status.clear()
    const order = targets.map(({ name }) => name)
    const results = gathered
      .splice(0)
      .sort((a, b) => order.indexOf(a.machine) - order.indexOf(b.machine))
    for (const { machines, result } of groupResults(results)) {
      const cut = result.truncated ? ', only the end of the output' : ''
      const parts = [
        `== ${machines.join(', ')} (${statusOf(result)}${cut})`,
        result.stdout,
        result.stderr,
      ]
      print(
        parts
          .map((part) => part.trimEnd())
          .filter(Boolean)
          .join('\n'),
      )
    }
    showWaiting()
  }
  showWaiting()
  return {
    flush,
    add(result) {
      waiting.delete(result.machine)
      gathered.push(result)
      timer ??= setTimeout(flush, GATHER_MS)
      showWaiting()
    },
  }
}
