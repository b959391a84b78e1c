/** What dsh and the model are told of a command whose time limit or Stop met a link that was down. */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { LinkError } from '../../link/errors.ts'
import type { Outcome, Spawned } from '../../world/processes/spec.ts'
import { notify } from '../session/notice.ts'

/** Of each stream, in an error or a notice. */
const SHOWN_CHARACTERS = 8000

interface ShellCall {
  spawned: Spawned[]
  failure?: LinkError
  isOver: boolean
}

const shellCalls = new AsyncLocalStorage<ShellCall>()

/**
 * Runs a call of `ctx.shell`, and lets the machine's record overrule dsh in two places. dsh says
 * "timed out" whenever its own timer has fired, though only the news of the end may have been held
 * up. And after Stop it puts the reason for Stop, which is no text, in place of any error.
 */
export function trustingTheMachine(call: () => unknown): unknown {
  if (shellCalls.getStore()?.isOver === false) return call()
  const shellCall: ShellCall = { spawned: [], isOver: false }
  let result: unknown
  try {
    result = shellCalls.run(shellCall, call)
  } finally {
    shellCall.isOver = !(result instanceof Promise)
  }
  return result instanceof Promise ? corrected(result, shellCall) : result
}

async function corrected(result: Promise<unknown>, shellCall: ShellCall): Promise<unknown> {
  try {
    const ran = (await result) as { timedOut?: boolean } | undefined
    const { spawned } = shellCall
    const hadFinished = spawned.length > 0 && spawned.every((child) => !child.stopped)
    return ran?.timedOut && hadFinished ? { ...ran, timedOut: false } : ran
  } catch (error) {
    throw shellCall.failure ?? error
  } finally {
    shellCall.isOver = true
  }
}

/** The command's `done`. If that must leave the outcome open, the session is told it later. */
export function outcomeFor(
  child: Spawned,
  { agent, command }: { agent: Agent | undefined; command: string },
): Promise<Outcome> {
  const shellCall = shellCalls.getStore()
  if (shellCall?.isOver === false) shellCall.spawned.push(child)
  return child.done.catch((error: unknown) => {
    if (!(error instanceof LinkError)) throw error
    const { code, values, sent } = error
    if (agent && code === 'command-stop-pending') {
      void tellEnd(child, new WeakRef(agent), command, String(values.machine))
    }
    const message = error.message + outputOf(child, 'Its output, as far as it is known')
    const failure = new LinkError(message, { code, values, sent, cause: error })
    if (shellCall) shellCall.failure = failure
    throw failure
  })
}

async function tellEnd(
  child: Spawned,
  session: WeakRef<Agent>,
  command: string,
  machine: string,
): Promise<void> {
  const verdict = await child.end.then(
    ({ exitCode, signal }) => {
      if (child.stopped) return 'It was still running, and has now been stopped.'
      const how = signal === null ? `with exit code ${exitCode}` : `by ${signal}`
      return `It had finished by itself, ${how}, so do not run it again for that reason.`
    },
    (error: Error) => error.message,
  )
  const summary = `The command that was cut off on ${machine}: ${verdict}`
  const text = `${summary}\nCommand: ${command}${outputOf(child, 'Its output')}`
  const agent = session.deref()
  try {
    if (agent) notify(agent, { summary, text })
  } catch {
    // The session has been closed meanwhile.
  }
}

function outputOf({ collected }: Spawned, heading: string): string {
  const [stdout, stderr] = [collected.stdout, collected.stderr].map((reader) => {
    const { text = '', lossy = false } = reader?.readFrom(0) ?? {}
    const isCut = lossy || text.length > SHOWN_CHARACTERS
    return isCut && text !== '' ? `[…]${text.slice(-SHOWN_CHARACTERS)}` : text
  })
  const shown = [stdout, stderr && `[stderr]\n${stderr}`].filter(Boolean).join('\n')
  return shown === '' ? '' : `\n${heading}:\n${shown}`
}
