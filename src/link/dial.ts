import type { Asker } from '../ssh/askpass.ts'
import { SshConnection, type ChannelStart, type SshTarget } from '../ssh/connection.ts'
import { SshError } from '../ssh/errors.ts'
import type { Dialect } from './dialect.ts'
import { LinkError } from './errors.ts'
import { parseEnvironment, type Greeting } from './facts.ts'
import { newMark, type Reply } from './frames.ts'
import { keepHeartbeat, type Timing } from './heartbeat.ts'
import { Lane } from './lane.ts'
import { posixDialect } from './posix/dialect.ts'
import { orPowerShell, powerShellDialect } from './powershell/dialect.ts'
import { hello } from './protocol/lane.ts'
import { unlessAborted } from './waiting.ts'

export interface LinkSettings extends SshTarget, Timing {
  platform: 'auto' | 'posix' | 'windows'
}

export interface DialRequest {
  /** They may change while the line is up. */
  currentSettings: () => LinkSettings
  asker: Asker | undefined
  /** Names this hub process's folder on the machine. */
  session: string
  previous: Greeting | undefined
  signal: AbortSignal
  onNotice(name: string, reply: Reply): void
}

/** One login, with its lane ready for requests. */
export interface Line extends Greeting {
  connection: SshConnection
  dialect: Dialect
  lane: Lane
  /** False if the machine has restarted since the last line, so that no old PID means anything. */
  sameBoot: boolean
}

export async function dial(request: DialRequest): Promise<Line> {
  const { session, previous } = request
  const settings = request.currentSettings()
  const mark = newMark()
  const detecting = settings.platform === 'auto' && (previous?.facts.system.hasSh ?? true)
  let dialect = detecting || settings.platform === 'posix' ? posixDialect : powerShellDialect
  const { leaseSeconds, platform, multiplex: endsOldLogin } = settings
  const greeting = hello({ session, leaseSeconds, platform, previous, endsOldLogin })
  // The first request travels with the lane's program, so the greeting costs no round trip.
  const laneStart = (): ChannelStart => {
    const start = dialect.lane(mark, previous?.facts.stateDir)
    const first = dialect.requests([{ ...greeting, id: 0 }], 0)
    return { ...start, input: Buffer.concat([Buffer.from(start.input), first]) }
  }
  const connection = await SshConnection.dial(
    settings,
    { ...(detecting ? orPowerShell(laneStart()) : laneStart()), signal: request.signal },
    request.asker,
  )

  let environment: Record<string, string> = {}
  const lane = new Lane(connection.first, {
    machineName: () => request.currentSettings().name,
    dialect: () => dialect,
    mark,
    onNotice(name, reply) {
      if (name === 'powershell' && dialect !== powerShellDialect) {
        dialect = powerShellDialect
        connection.first.stdin.write(laneStart().input)
      } else if (name === 'environment') {
        environment = parseEnvironment(reply.text())
      } else {
        request.onNotice(name, reply)
      }
    },
  })
  keepHeartbeat(lane, request.currentSettings)
  try {
    const greeted = await unlessAborted(lane.expect(greeting), request.signal)
    lane.open(greeted.packs)
    const sameBoot = previous === undefined || previous.identity.boot === greeted.identity.boot
    const facts = { ...greeted.facts, environment }
    return { ...greeted, facts, connection, dialect, sameBoot, lane }
  } catch (error) {
    await connection.close()
    if (!(error instanceof LinkError && error.code === 'request-failed')) throw error
    const message = `Logged in to ${settings.name}, but could not start there: ${error.values.detail}`
    throw new SshError('start-up', message, { values: error.values })
  }
}
