/** What a person asked of a relay, checked against the relays that there are. */
import { isIP } from 'node:net'
import { parseMachineSettings } from '../machines/machine.ts'
import { parseSshCommandLine, parseSshWords } from '../ssh/command-line.ts'
import { resolveSshConfig } from '../ssh/config.ts'
import { splitLogin } from '../ssh/target.ts'
import { joinWords } from '../ssh/words.ts'
import { FleetError } from './errors.ts'
import { parseRelayName, slug } from './names.ts'
import type { Records, Relay } from './records.ts'

/** As typed. What is left out stays as it was, or gets its default. */
export interface RelayWishes extends Pick<Relay, 'login' | 'sshArgs'> {
  name?: string | undefined
  address?: string | undefined
  port?: string | undefined
  joinPort?: string | undefined
  shortUrl?: string | undefined
}

export type RelayPlan = Pick<Relay, keyof RelayWishes>

/** The ports above carry the tunnels. */
const LAST_PORT = 60_999
/** The join port is opened without root. */
const FIRST_JOIN_PORT = 1024

/** A destination or a pasted ssh command, with any further options for ssh. */
export function parseRelayLogin(
  typed: string,
  options: string[] = [],
): Pick<Relay, 'login' | 'sshArgs'> {
  const { login, sshArgs, enter } = parseSshCommandLine(typed)
  if (enter.length > 0)
    throw new FleetError('fleet-relay-has-command', { command: joinWords(enter) })
  return { login, sshArgs: parseSshWords([...sshArgs, ...options, login]).sshArgs }
}

/** Adding a relay again repairs it. It is known by its login or its address, never by name alone. */
export async function planRelay(records: Records, wishes: RelayWishes): Promise<RelayPlan> {
  const target = parseMachineSettings({ login: wishes.login, sshArgs: wishes.sshArgs })
  const { login } = target
  const config = await resolveSshConfig({ ...target, name: login })
  const found = parseHost(wishes.address ?? config.options.get('hostname') ?? '')
  const earlier = records.relays.find((relay) => relay.login === login || relay.address === found)
  const address = wishes.address === undefined && earlier?.login === login ? earlier.address : found
  const port = parsePort(wishes.port, 1) ?? earlier?.port ?? 2222
  const joinPort = parsePort(wishes.joinPort, FIRST_JOIN_PORT) ?? earlier?.joinPort ?? 8443
  if (port === joinPort) throw new FleetError('fleet-setup-port-in-use', { login, port })
  const inUse = records.members.some((member) => member.relay === earlier?.name)
  if (earlier && inUse && (address !== earlier.address || port !== earlier.port)) {
    const values = { relay: earlier.name, address: `${earlier.address}:${earlier.port}` }
    throw new FleetError('fleet-relay-cannot-move', values)
  }
  const name = chooseName(records, earlier, wishes.name, login)
  const shortUrl = parseShortUrl(wishes.shortUrl ?? earlier?.shortUrl ?? '')
  return { name, login, sshArgs: [...target.sshArgs], address, port, joinPort, shortUrl }
}

function chooseName(
  { relays }: Records,
  earlier: Relay | undefined,
  typed: string | undefined,
  login: string,
): string {
  const given = typed === undefined ? undefined : parseRelayName(typed)
  const name = given ?? earlier?.name ?? slug(splitLogin(login).host)
  if (earlier && name !== earlier.name) {
    throw new FleetError('fleet-relay-known', { relay: earlier.name })
  }
  const holder = relays.find((relay) => relay.name === name && relay !== earlier)
  if (holder)
    throw new FleetError('fleet-relay-name-taken', { relay: name, address: holder.address })
  if (!name) throw new FleetError('fleet-relay-needs-name')
  return name
}

function parseHost(typed: string): string {
  const host = typed.trim().replace(/^\[(.*)\]$/, '$1')
  if ((isIP(host) && !host.includes('%')) || /^\w[\w.-]*$/.test(host)) return host.toLowerCase()
  throw new FleetError('fleet-bad-address', { typed })
}

function parsePort(typed: string | undefined, first: number): number | undefined {
  if (typed === undefined) return undefined
  const port = /^\d+$/.test(typed.trim()) ? Number(typed) : NaN
  if (port >= first && port <= LAST_PORT) return port
  throw new FleetError('fleet-bad-port', { typed, first, last: LAST_PORT })
}

function parseShortUrl(typed: string): string {
  const text = typed.trim().replace(/\/+$/, '')
  const url = text.includes('://') ? text : `https://${text}`
  if (text === '') return ''
  if (/^https:\/\/[\w.-]+(:\d+)?(\/[\w.-]+)*$/i.test(url)) return url
  throw new FleetError('fleet-bad-short-url', { typed })
}
