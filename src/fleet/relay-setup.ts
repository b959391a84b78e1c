/** Runs `relay/init.sh` on a server, over its administrator's own ssh login. */
import type { Fault } from '../coded-error.ts'
import { parseMachineSettings } from '../machines/machine.ts'
import type { Owner } from '../owner/owner.ts'
import { packagedText } from '../packaged.ts'
import { lastLine, printable } from '../printable.ts'
import { shellQuote } from '../shell-quote.ts'
import type { Asker } from '../ssh/askpass.ts'
import { resolveSshConfig } from '../ssh/config.ts'
import { SshConnection } from '../ssh/connection.ts'
import { FleetError } from './errors.ts'
import { isPublicKey } from './keys.ts'
import { recordsFile, SCRIPTS_EDITION } from './records.ts'
import { planRelay, type RelayPlan, type RelayWishes } from './relay-plan.ts'
import { callFleet } from './service.ts'

export interface Setup {
  owner: Owner
  home: string
  /** Who answers ssh and sudo. Without one, both must ask nothing. */
  asker: Asker | undefined
  dryRun?: boolean | undefined
}

export interface Added {
  relay: RelayPlan
  warnings: Fault[]
  /** What init.sh printed. */
  output: string
}

export interface Removal {
  /** Leaves the server as it is: for one that no longer exists. */
  forget?: boolean | undefined
  /** With `forget`, revokes the machines that still use it. */
  revoke?: boolean | undefined
}

export interface Removed {
  withdrawn: number
  revoked: string[]
  output: string
}

const BEGUN = 'farhand-relay-begun'
const READY = /^farhand-relay-ready (\w+) ssh-ed25519 (\S+).*$/m
const STATUS = /^farhand-relay-status (\d+)$/m
const MAX_OUTPUT = 1 << 16
const PATIENCE_MS = 120_000

export async function addRelay(setup: Setup, wishes: RelayWishes, replace = false): Promise<Added> {
  const relay = await planRelay(recordsFile(setup.home).read(), wishes)
  const ports = ['--port', `${relay.port}`, '--join-port', `${relay.joinPort}`]
  const output = await runInit(setup, relay, replace ? [...ports, '--replace'] : ports)
  if (setup.dryRun) return { relay, warnings: [], output }
  const [, boot = '', hostKey = ''] = READY.exec(output) ?? []
  if (!isPublicKey(hostKey)) throw failure(relay, undefined, output)
  const settings = { ...relay, boot, hostKey, edition: SCRIPTS_EDITION }
  const warnings = await callFleet(setup.owner, 'saveRelay', settings)
  return { relay, warnings, output: output.replace(READY, '').trim() }
}

/** Sets it up again as it was set up before, with today's scripts. */
export function repairRelay(setup: Setup, name: string): Promise<Added> {
  const { relays } = recordsFile(setup.home).read()
  const relay = relays.find((one) => one.name === name.toLowerCase())
  if (!relay) throw new FleetError('fleet-unknown-relay', { relay: name })
  return addRelay(setup, { login: relay.login, sshArgs: relay.sshArgs })
}

export async function removeRelay(setup: Setup, name: string, how: Removal): Promise<Removed> {
  const { owner, dryRun } = setup
  const revokes = how.forget && how.revoke && !dryRun
  const revoked = revokes ? await callFleet(owner, 'revokeAllOn', { name }) : []
  const relay = await callFleet(owner, 'unusedRelay', { name })
  const withdrawn = dryRun ? 0 : await callFleet(owner, 'withdrawInvites', { name: relay.name })
  const output = how.forget ? '' : await runInit(setup, relay, ['--uninstall'])
  if (!dryRun) await callFleet(owner, 'forgetRelay', { name })
  return { withdrawn, revoked, output }
}

async function runInit(setup: Setup, relay: RelayPlan, args: string[]): Promise<string> {
  const { login, sshArgs } = relay
  const hubKey = await callFleet(setup.owner, 'hubKey', undefined)
  const input = upload(['--hub-key', hubKey, ...args, ...(setup.dryRun ? ['--dry-run'] : [])])
  const target = { ...parseMachineSettings({ login, sshArgs }), name: login }
  const isRoot = (await resolveSshConfig(target)).options.get('user') === 'root'
  const connection = await SshConnection.dial(
    { ...target, multiplex: false, enter: isRoot ? [] : ['sudo'] },
    { command: 'sh', input, marker: `${BEGUN}\n` },
    setup.asker,
  )
  const { stdin, stdout } = connection.first
  const deadline = setTimeout(() => connection.first.close(), PATIENCE_MS)
  stdin.end()
  let printed = ''
  for await (const text of stdout.setEncoding('utf8') as AsyncIterable<string>) {
    printed = (printed + printable(text)).slice(-MAX_OUTPUT)
  }
  clearTimeout(deadline)
  await connection.close()
  const [, status] = STATUS.exec(printed) ?? []
  const output = printed.replace(STATUS, '').trim()
  if (status === '0') return output
  throw failure(relay, status, output)
}

/** In braces, so that a cut upload runs nothing. */
function upload(args: string[]): string {
  return [
    `{ echo ${BEGUN}`,
    `INIT=${shellQuote(packagedText('relay/init.sh'))}`,
    `GATE=${shellQuote(packagedText('relay/gate.sh'))}`,
    `SSHD_CONFIG=${shellQuote(packagedText('relay/sshd_config'))}`,
    `set -- ${args.map(shellQuote).join(' ')}`,
    `${packagedText('relay/upload.sh')}} </dev/null 2>&1\n`,
  ].join('\n')
}

/** By the exit statuses that init.sh lists. */
function failure(relay: RelayPlan, status: string | undefined, output: string): FleetError {
  const { login, port, joinPort } = relay
  if (status === '3') return new FleetError('fleet-setup-other-hub', { login })
  if (status === '4') return new FleetError('fleet-setup-port-in-use', { login, port })
  if (status === '5') return new FleetError('fleet-setup-port-in-use', { login, port: joinPort })
  if (status === '6') return new FleetError('fleet-setup-old-openssh', { login })
  const detail = lastLine(output).replace('farhand relay: ', '') || 'no answer'
  return new FleetError('fleet-setup-failed', { login, detail })
}
