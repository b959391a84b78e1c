import { lastLine } from '../printable.ts'
import type { Asker } from '../ssh/askpass.ts'
import { SshConnection, type ChannelStart, type SshTarget } from '../ssh/connection.ts'
import { SshError } from '../ssh/errors.ts'
import type { Dialect } from './dialect.ts'
import { parseEnvironment, readGreeting, type Greeting } from './facts.ts'
import { newMark, type Reply } from './frames.ts'
import { keepHeartbeat } from './heartbeat.ts'
import { Lane } from './lane.ts'
import { posixDialect } from './posix/dialect.ts'
import { orPowerShell, powerShellDialect } from './powershell/dialect.ts'

export interface LinkSettings extends SshTarget {
  platform: 'auto' | 'posix' | 'windows'
  leaseSeconds: number
  deadLinkSeconds: number
}

export interface DialRequest {
  settings: LinkSettings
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

/** The lease is counted in ticks on the far side. It runs over by at most two. */
const LEASE_TICKS = 20

export async function dial(request: DialRequest): Promise<Line> {
  const { settings, previous } = request
  const mark = newMark()
  const detecting = settings.platform === 'auto' && previous?.facts.tools !== 'powershell'
  let dialect = detecting || settings.platform === 'posix' ? posixDialect : powerShellDialect
  const start = laneStart(dialect, mark, request)
  const connection = await SshConnection.dial(
    settings,
    { ...(detecting ? orPowerShell(start) : start), signal: request.signal },
    request.asker,
  )

  let environment: Record<string, string> = {}
  const greeting = Promise.withResolvers<Greeting>()
  const lane = new Lane(connection.first, {
    machineName: settings.name,
    dialect: { request: (...words) => dialect.request(...words) },
    mark,
    onNotice(name, reply) {
      if (name === 'powershell' && dialect !== powerShellDialect) {
        dialect = powerShellDialect
        connection.first.stdin.write(laneStart(dialect, mark, request).input)
      } else if (name === 'environment') {
        environment = parseEnvironment(reply.text())
      } else if (name === 'greeting') {
        greeting.resolve(readGreeting(reply, settings.platform, environment))
      } else if (name === '!greeting') {
        const message = `Logged in to ${settings.name}, but could not start there: ${lastLine(reply.text())}`
        greeting.reject(new SshError('start-up', message))
      } else {
        request.onNotice(name, reply)
      }
    },
  })
  keepHeartbeat(lane, settings.deadLinkSeconds, settings.leaseSeconds)
  void lane.ended.then(greeting.reject)
  try {
    const greeted = await greeting.promise
    const sameBoot = previous === undefined || previous.identity.at(-1) === greeted.identity.at(-1)
    return { ...greeted, connection, dialect, lane, sameBoot }
  } catch (error) {
    await connection.close()
    throw error
  }
}

/** The first request travels with the lane's program, so the greeting costs no round trip. */
function laneStart(dialect: Dialect, mark: string, request: DialRequest): ChannelStart {
  const { settings, session, previous } = request
  const tickSeconds = Math.ceil(settings.leaseSeconds / LEASE_TICKS)
  const hello = dialect.request('greeting', 'hello', [
    session,
    tickSeconds,
    Math.ceil(settings.leaseSeconds / tickSeconds),
    previous?.facts.stateDir ?? '',
    ...(previous?.identity ?? ['', '', '']),
  ])
  const start = dialect.lane(mark, previous?.facts.stateDir)
  return { ...start, input: Buffer.concat([Buffer.from(start.input), hello]) }
}
