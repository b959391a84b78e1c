import type { Asker } from '../ssh/askpass.ts'
import { SshConnection, type SshTarget } from '../ssh/connection.ts'
import type { Dialect } from './dialect.ts'
import { parseEnvironment, readGreeting, type Greeting } from './facts.ts'
import { newMark, type Reply } from './frames.ts'
import { keepHeartbeat } from './heartbeat.ts'
import { Lane } from './lane.ts'
import { posixDialect } from './posix/dialect.ts'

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
  const dialect = posixDialect
  const mark = newMark()
  const tickSeconds = Math.ceil(settings.leaseSeconds / LEASE_TICKS)
  const hello = dialect.request('greeting', 'hello', [
    request.session,
    tickSeconds,
    Math.ceil(settings.leaseSeconds / tickSeconds),
    previous?.facts.stateDir ?? '',
    ...(previous?.identity ?? ['', '', '']),
  ])
  // The first request travels with the lane's program, so the greeting costs no round trip.
  const start = dialect.lane(mark)
  const input = Buffer.concat([Buffer.from(start.input), hello])
  const connection = await SshConnection.dial(
    settings,
    { ...start, input, signal: request.signal },
    request.asker,
  )

  let environment: Record<string, string> = {}
  const greeting = Promise.withResolvers<Greeting>()
  const lane = new Lane(connection.first, {
    machineName: settings.name,
    dialect,
    mark,
    onNotice(name, reply) {
      if (name === 'environment') environment = parseEnvironment(reply.text())
      else if (name !== 'greeting') request.onNotice(name, reply)
      else greeting.resolve(readGreeting(reply, dialect.platform, environment))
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
