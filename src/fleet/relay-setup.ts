/** Runs `relay/init.sh` on a server, over its administrator's own ssh login. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { isIP } from 'node:net'
import { gzipSync } from 'node:zlib'
import { packagedText } from '../packaged.ts'
import { lastLine, printable } from '../printable.ts'
import { shellQuote } from '../shell-quote.ts'
import { asOptions } from '../ssh/arguments.ts'
import { resolveSshConfig } from '../ssh/config.ts'
import { isPublicKey } from './keys.ts'
import { parseRelayName, slug } from './names.ts'
import type { Owner } from '../owner/owner.ts'
import { type Records, recordsFile, type Relay } from './records.ts'
import type { RelaySettings } from './relays.ts'
import { callFleet } from './service.ts'

type Login = Pick<Relay, 'login' | 'sshArgs'>

export interface SetupOptions {
  /** Where a person can answer ssh and sudo. Without one, both must ask nothing. */
  terminal?: ((text: string) => void) | undefined
  dryRun?: boolean | undefined
}

export interface AddOptions extends Login, SetupOptions {
  name?: string | undefined
  address?: string | undefined
  port?: number | undefined
  joinPort?: number | undefined
  shortUrl?: string | undefined
  replace?: boolean | undefined
}

export interface Added {
  relay: Omit<RelaySettings, 'hostKey' | 'boot'>
  warnings: string[]
  /** What init.sh printed. */
  output: string
}

const READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m
const MAX_OUTPUT = 1 << 16
const UNATTENDED_MS = 120_000

export async function addRelay(owner: Owner, home: string, options: AddOptions): Promise<Added> {
  const relay = await planRelay(recordsFile(home).read(), options)
  const hubKey = await callFleet(owner, 'hubKey', undefined)
  const args = ['--hub-key', hubKey, '--port', `${relay.port}`, '--join-port', `${relay.joinPort}`]
  const output = await runInit(relay, options.replace ? [...args, '--replace'] : args, options)
  if (options.dryRun) return { relay, warnings: [], output }
  const [, boot = '', hostKey = ''] = READY.exec(output) ?? []
  if (!isPublicKey(hostKey)) throw new Error(`${relay.login} did not report the relay's key.`)
  const warnings = await callFleet(owner, 'saveRelay', { ...relay, boot, hostKey })
  return { relay, warnings, output: output.replace(READY, '').trim() }
}

/** With `forget`, the server is left as it is: for one that no longer exists. */
export async function removeRelay(
  owner: Owner,
  name: string,
  options: SetupOptions & { forget?: boolean | undefined },
): Promise<string> {
  const relay = await callFleet(owner, 'unusedRelay', { name })
  const args = ['--uninstall', '--hub-key', await callFleet(owner, 'hubKey', undefined)]
  const output = options.forget ? '' : await runInit(relay, args, options)
  if (!options.dryRun) await callFleet(owner, 'forgetRelay', { name })
  return output
}

/** Adding a relay again repairs it, and keeps whatever is not given. */
async function planRelay(records: Records, options: AddOptions): Promise<Added['relay']> {
  const { login, sshArgs } = options
  const config = await resolveSshConfig({ name: login, login, sshArgs, connectTimeoutSeconds: 10 })
  const found = parseHost(options.address ?? config.options.get('hostname') ?? '')
  const given = options.name === undefined ? undefined : parseRelayName(options.name)
  const earlier =
    records.relays.find((relay) => relay.login === login || relay.address === found) ??
    records.relays.find((relay) => relay.name === given)
  if (earlier && given && given !== earlier.name) {
    throw new Error(`That server is already relay ${earlier.name}.`)
  }
  const address =
    options.address === undefined && earlier?.login === login ? earlier.address : found
  const port = options.port ?? earlier?.port ?? 2222
  const inUse = records.members.some((member) => member.relay === earlier?.name)
  if (earlier && inUse && (address !== earlier.address || port !== earlier.port)) {
    throw new Error(
      `Machines look for relay ${earlier.name} at ${earlier.address}:${earlier.port}, so it cannot move. Add another relay.`,
    )
  }
  const name = earlier?.name ?? given ?? slug(login.replace(/^.*@/, ''))
  if (!earlier && (!name || records.relays.some((relay) => relay.name === name))) {
    throw new Error('Give this relay a name of its own with --name.')
  }
  const joinPort = options.joinPort ?? earlier?.joinPort ?? 8443
  const shortUrl = parseShortUrl(options.shortUrl ?? earlier?.shortUrl ?? '')
  return { name, login, sshArgs, address, port, joinPort, shortUrl }
}

function parseHost(typed: string): string {
  const host = typed.trim().replace(/^\[(.*)\]$/, '$1')
  if ((isIP(host) && !host.includes('%')) || /^\w[\w.-]*$/.test(host)) return host.toLowerCase()
  throw new Error(`"${typed}" is not a host name or an IP address.`)
}

function parseShortUrl(typed: string): string {
  const text = typed.trim().replace(/\/+$/, '')
  const url = text.includes('://') ? text : `https://${text}`
  if (text === '') return ''
  if (/^https:\/\/[\w.-]+(:\d+)?(\/[\w.-]+)*$/i.test(url)) return url
  throw new Error(`The short address must be like https://join.example.com, not "${typed}".`)
}

async function runInit(login: Login, args: string[], options: SetupOptions): Promise<string> {
  const { terminal, dryRun } = options
  const sshOptions = asOptions({
    RemoteCommand: 'none',
    ClearAllForwardings: 'yes',
    RequestTTY: terminal ? 'yes' : 'no',
    ...(!terminal && { BatchMode: 'yes', ConnectTimeout: '15' }),
  })
  const command = remoteCommand(dryRun ? [...args, '--dry-run'] : args)
  const child = spawn('ssh', [...sshOptions, ...login.sshArgs, '--', login.login, command], {
    stdio: [terminal ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    windowsHide: true,
    ...(!terminal && { timeout: UNATTENDED_MS }),
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + printable(text)).slice(-MAX_OUTPUT)
      terminal?.(printable(text).replace(/^(farhand-relay-ready|Connection to) .*\n/gm, ''))
    })
  }
  const [status] = (await once(child, 'close')) as [number | null]
  if (status === 0) return output
  const reason = lastLine(output.replace(/^Connection to .*/gm, '')).replace('farhand relay: ', '')
  const needsPerson = !terminal && /Permission denied|Host key|sudo:/.test(output)
  const advice = needsPerson
    ? ' Run "farhand relay" in a terminal, where ssh and sudo can ask.'
    : ''
  throw new Error(`Relay set-up on ${login.login} failed: ${reason || 'no answer'}.${advice}`)
}

/** On the command line, so that stdin stays free for sudo; packed, to fit Windows' limit. */
function remoteCommand(args: string[]): string {
  const script = [
    `INIT=${shellQuote(packagedText('relay/init.sh'))}`,
    `GATE=${shellQuote(packagedText('relay/gate.sh'))}`,
    `SSHD_CONFIG=${shellQuote(packagedText('relay/sshd_config'))}`,
    `set -- ${args.map(shellQuote).join(' ')}`,
    packagedText('relay/upload.sh'),
  ].join('\n')
  return `sh -c 'eval "$(echo ${gzipSync(script).toString('base64')} | base64 -d | gzip -d)"'`
}
