/** Where a forward listens and leads. The browser uses this too. */
import { CodedError, type Fault, type FaultValues } from '../coded-error.ts'

export type Destination = { host: string; port: number } | { socket: string }

/** `port` is always on a loopback: the hub's for `local`, and otherwise the machine's. */
export type Route =
  | { kind: 'local'; port: number; to: Destination }
  | { kind: 'reverse'; port: number; to: Destination }
  | { kind: 'proxy'; port: number }

export interface ForwardStatus {
  /** What closes it. */
  key: string
  machineId: string
  /** The machine's name. */
  machine: string
  route: Route
  /** `waiting` opens again by itself. `disconnected` waits for a person, and `saved` for dsh web. */
  state: 'open' | 'waiting' | 'disconnected' | 'saved'
  saved: boolean
  fault?: Fault
  /** For a proxy: the file on the machine that a shell reads in order to use it. */
  settingsFile?: string
}

export type ForwardErrorCode =
  | 'forward-bad-port'
  | 'forward-bad-destination'
  | 'forward-port-in-use'
  | 'forward-port-privileged'
  | 'forward-remote-port-in-use'
  | 'forward-prohibited'
  | 'forward-exposed'
  | 'forward-other-network'
  | 'forward-too-many'
  | 'forward-missing'
  | 'forward-proxy-settings'

export function forwardError(
  code: ForwardErrorCode,
  message: string,
  values: FaultValues = {},
): CodedError<ForwardErrorCode> {
  return new CodedError(code, message, { values })
}

/** By name, since a dev server may listen on either 127.0.0.1 or ::1. */
export const LOCALHOST = 'localhost'
export const DEFAULT_PROXY_PORT = 3128

export function keyOf(machineId: string, { kind, port }: Route): string {
  return kind === 'local' ? String(port) : `${machineId}:${port}`
}

export const urlOf = ({ port }: Route): string => `http://127.0.0.1:${port}/`

export function destinationText(to: Destination): string {
  if ('socket' in to) return to.socket
  return to.host === LOCALHOST ? String(to.port) : `${to.host}:${to.port}`
}

/** `3000`, `db.internal:5432`, `[::1]:80` or `/run/app.sock`. */
export function parseDestination(typed: string): Destination {
  const text = typed.trim()
  if (text.startsWith('/')) return checkDestination({ socket: text })
  const [, bracketed, plain, port = ''] = /^(?:\[(.+)\]:|(.+):)?(.*)$/s.exec(text) ?? []
  return checkDestination({ host: bracketed ?? plain ?? LOCALHOST, port: parsePort(port) })
}

export function parsePort(typed: string | number): number {
  const port = /^\s*\d{1,9}\s*$/.test(String(typed)) ? Number(typed) : 0
  if (port >= 1 && port <= 65535) return port
  const message = `A port is a whole number from 1 to 65535, not ${JSON.stringify(typed)}.`
  throw forwardError('forward-bad-port', message, { port: typed })
}

/** It becomes part of one of ssh's options, where other characters have a meaning. */
export function checkDestination(to: Destination): Destination {
  const isSocket = 'socket' in to
  const text = isSocket ? to.socket : to.host
  if (!isSocket) parsePort(to.port)
  if ((isSocket ? /^\/[^:[\]\\$%\p{Cc}]{1,102}$/u : /^[\w:][\w.:-]{0,252}$/).test(text)) return to
  throw forwardError(
    'forward-bad-destination',
    `${JSON.stringify(text)} is neither a host nor the full path of a socket.`,
    { destination: text },
  )
}

export function describeForward({ machine, route, settingsFile }: ForwardStatus): string {
  if (route.kind === 'proxy') {
    const usage = settingsFile ? `. To use it in a shell there, run: . ${settingsFile}` : ''
    return `${machine}:${route.port} is a proxy to the internet${usage}`
  }
  const to = destinationText(route.to)
  return route.kind === 'local'
    ? `${machine}:${to} is at ${urlOf(route)}`
    : `${machine}:${route.port} leads to hub:${to}`
}
