import { faultOf } from '../coded-error.ts'
import type { Machine } from '../machines/machine.ts'
import { staysBehind } from '../machines/typed.ts'
import { resolveSshConfig, type SshConfig } from '../ssh/config.ts'
import { SshError, type SshErrorCode } from '../ssh/errors.ts'
import { joinWords } from '../ssh/words.ts'
import { accountFindings } from './account/findings.ts'
import { finding, type Finding, type Topic } from './account/finding.ts'
import type { World } from './world.ts'

export type { Finding, FindingId, Topic } from './account/finding.ts'

const PINGS = 3
const SLOW_ROUND_TRIP_MS = 300
const START_UP_FAULTS: readonly SshErrorCode[] = ['shell-hangs', 'shell-exited', 'start-up']

/** Checks each layer in turn, and stops at the first that fails. It changes nothing. */
export async function* examine(world: World): AsyncGenerator<Finding> {
  let topic: Topic = 'ssh'
  try {
    const config = await resolveSshConfig(world.machine)
    yield* sshFindings(world.machine, config)
    topic = 'login'
    const facts = await world.connect()
    const { user, hostname } = facts
    yield finding('ok', 'login.ok', { user, hostname }, `Logged in as ${user} on ${hostname}.`)
    yield* await channelFindings(world)
    topic = 'shell'
    yield* accountFindings(world.machine, facts, await world.account())
    topic = 'round-trip'
    yield await roundTripFinding(world)
  } catch (error) {
    const code = error instanceof SshError ? error.code : 'failed'
    const isStartUp = START_UP_FAULTS.some((known) => known === code)
    const fault = faultOf(error)
    const id = isStartUp ? 'shell.start-up' : (`${topic}.${code}` as const)
    yield { ...finding('error', id, fault.values, fault.message), faults: [fault] }
  }
}

function sshFindings(machine: Machine, config: SshConfig): Finding[] {
  const { options, version } = config
  const enter = joinWords(machine.enter)
  const place = `${options.get('user')}@${options.get('hostname')}:${options.get('port')}`
  const proxy = options.get('proxyjump') ?? (options.has('proxycommand') ? 'ProxyCommand' : '')
  const text = `${version} will dial ${place}${proxy && `, through ${proxy}`}${enter && `, then run \`${enter}\``}.`
  const findings = [finding('ok', 'ssh.ok', { version, place, proxy, enter }, text)]
  if (staysBehind(machine, config)) {
    findings.push(
      finding(
        'warning',
        'ssh.remote-command',
        {},
        'The RemoteCommand in ssh_config may lead elsewhere, but this machine works at the login itself.',
        'To work where it leads, add the alias again under another name: that is a machine of its own.',
      ),
    )
  }
  if (options.has('remoteforward')) {
    findings.push(
      finding(
        'warning',
        'ssh.remote-forward',
        {},
        'The RemoteForward in ssh_config is not opened, so that your own logins can still have it.',
        `If commands there rely on it, as for a proxy, run \`farhand forward --adopt ${machine.name}\`.`,
      ),
    )
  }
  if (options.get('forwardagent') !== 'no') {
    findings.push(
      finding(
        'warning',
        'ssh.agent-forwarded',
        {},
        "Your ssh agent is forwarded, so the model's commands can use its keys.",
        'Unless that is what you want, add `-a` to the `sshArgs` of this machine.',
      ),
    )
  }
  return findings
}

async function channelFindings(world: World): Promise<Finding[]> {
  const marker = 'farhand-doctor'
  try {
    const channel = await world.link.connection?.open({
      command: `echo ${marker}`,
      input: '',
      marker,
    })
    channel?.close()
    return []
  } catch (error) {
    if (!(error instanceof SshError) || error.code !== 'no-channel') throw error
    const text =
      'There is one channel only, so terminals, language servers and copies will not work.'
    return [finding('warning', 'login.one-channel', {}, text, error.message)]
  }
}

async function roundTripFinding({ link }: World): Promise<Finding> {
  let best = Infinity
  for (let ping = 0; ping < PINGS; ping++) best = Math.min(best, await link.ping())
  const ms = best.toFixed(best < 10 ? 1 : 0)
  const text = `${ms} ms, which each step of the agent pays about once.`
  if (best < SLOW_ROUND_TRIP_MS) return finding('ok', 'round-trip.ok', { ms }, text)
  const fix = 'A nearer jump host or relay, or none, may shorten it.'
  return finding('warning', 'round-trip.slow', { ms }, text, fix)
}
