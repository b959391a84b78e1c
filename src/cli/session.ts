import { constants } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import { farewellLines } from '../jobs/strays.ts'
import { splitAddress } from '../machines/address.ts'
import { Machines } from '../machines/registry.ts'
import { selectLogins } from '../machines/select.ts'
import { terminalAsker } from '../ssh/askpass.ts'
import type { Endpoint } from '../transfer/endpoint.ts'
import { isHub } from '../transfer/hub/site.ts'
import type { World } from '../world/world.ts'
import { Worlds } from '../world/worlds.ts'
import { UsageError } from './command.ts'
import { note } from './output.ts'
import { StatusLine } from './transfer/status-line.ts'

/** Some of the work was done, and the rest is listed. */
export const INCOMPLETE: number = 3

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export interface Session {
  machines: Machines
  worlds: Worlds
  status: StatusLine
  /** Aborted by Ctrl-C. */
  signal: AbortSignal
}

/** Gives `work` its connections, and closes them. Ctrl-C lets it clean up; a second one does not. */
export async function inSession(work: (session: Session) => Promise<number>): Promise<number> {
  const stop = new AbortController()
  const onSignal = (name: NodeJS.Signals): void => stop.abort(name)
  for (const name of STOP_SIGNALS) process.once(name, onSignal)
  let outputFault: Error | undefined
  // After `| head`, the machines must be tidied before this process ends.
  process.stdout.removeAllListeners('error').on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return onSignal('SIGPIPE')
    outputFault ??= new Error(`Cannot write the output: ${error.message}`)
    stop.abort(outputFault)
  })
  const status = new StatusLine()
  const ask = terminalAsker()
  const worlds = new Worlds((...question) => status.hiddenDuring(() => ask(...question)))
  try {
    const exitCode = await work({ machines: new Machines(), worlds, status, signal: stop.signal })
    // A failed write is reported a turn later.
    await setImmediate()
    if (outputFault) throw outputFault
    return exitCode
  } catch (error) {
    if (outputFault || !stop.signal.aborted) throw outputFault ?? error
    status.clear()
    if (stop.signal.reason !== 'SIGPIPE') note('Stopped.')
    return 128 + constants.signals[stop.signal.reason as NodeJS.Signals]
  } finally {
    status.clear()
    for (const line of farewellLines(await worlds.farewells())) note(`farhand: ${line}`)
    for (const name of STOP_SIGNALS) process.off(name, onSignal)
  }
}

/** `machine:path`, where any ssh login will do for the machine; else a path on this computer. */
export async function endpointOf(text: string, { machines, worlds }: Session): Promise<Endpoint> {
  if (text === '') throw new UsageError('A path is empty.')
  const address = splitAddress(text)
  if (address === undefined || isHub(address.login)) {
    return { world: undefined, path: address?.path ?? text, cwd: process.cwd() }
  }
  return { world: worlds.get(await machines.resolve(address.login)), path: address.path }
}

/** The machines that names, logins, tags and patterns stand for. */
export async function worldsOf(
  selectors: string[],
  { machines, worlds }: Session,
): Promise<World[]> {
  if (selectors.some(isHub)) throw new UsageError('hub is this computer: name a machine.')
  return (await selectLogins(machines, selectors)).map((machine) => worlds.get(machine))
}

/** As a shell would give it. Nothing if how the command ended is not known. */
export function exitStatusOf(ending: {
  exitCode: number | null
  signal?: string | null
}): number | undefined {
  const { exitCode, signal } = ending
  return exitCode ?? (signal ? 128 + constants.signals[signal as NodeJS.Signals] : undefined)
}
