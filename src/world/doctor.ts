import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Facts } from '../link/facts.ts'
import { lastLine, printable } from '../printable.ts'
import { resolveSshConfig, type SshConfig } from '../ssh/config.ts'
import { SshError } from '../ssh/errors.ts'
import type { Account } from './account/account.ts'
import type { World } from './world.ts'

/** The layers, each of which needs those before it. */
export type Topic = 'ssh' | 'login' | 'shell' | 'tools' | 'sandbox' | 'round-trip'

export interface Finding {
  /** Stable, for programs and translations: `tools.no-ripgrep`, `login.host-key-changed`. */
  id: `${Topic}.${string}`
  topic: Topic
  level: 'ok' | 'warning' | 'error'
  text: string
  /** The bare facts of the text, for a page in another language. */
  gist?: string
  /** What to do. An error's text says so itself. */
  fix?: string
}

const PINGS = 3
const SLOW_ROUND_TRIP_MS = 300

/** Checks each layer in turn, and stops at the first that fails. It changes nothing. */
export async function* examine(world: World): AsyncGenerator<Finding> {
  let topic: Topic = 'ssh'
  try {
    const config = await resolveSshConfig(world.machine)
    yield* await sshFindings(config)
    topic = 'login'
    const facts = await world.connect()
    yield ok(
      'login.ok',
      `Logged in as ${facts.user} on ${facts.hostname}.`,
      `${facts.user}@${facts.hostname}`,
    )
    yield* await channelFindings(world)
    topic = 'shell'
    const account = await world.account()
    yield* shellFindings(facts, account)
    yield* toolFindings(facts, account)
    yield sandboxFinding(world.machine.name, facts, account)
    topic = 'round-trip'
    yield await roundTripFinding(world)
  } catch (error) {
    const kind = error instanceof SshError ? error.kind : 'failed'
    const id = `${kind === 'start-up' ? 'shell' : topic}.${kind}` as const
    yield finding('error', id, (error as Error).message)
  }
}

async function sshFindings({ options }: SshConfig): Promise<Finding[]> {
  const { stderr } = await promisify(execFile)('ssh', ['-V'], { windowsHide: true })
  const [version] = lastLine(stderr).split(/[ ,]/)
  const place = `${options.get('user')}@${options.get('hostname')}:${options.get('port')}`
  const proxy = options.get('proxyjump') ?? (options.has('proxycommand') && 'a ProxyCommand')
  const findings = [
    ok(
      'ssh.ok',
      `${version} will dial ${place}${proxy ? `, through ${proxy}` : ''}.`,
      `${version} → ${place}`,
    ),
  ]
  if (options.has('remotecommand')) {
    findings.push(
      warning(
        'ssh.remote-command',
        'The RemoteCommand in ssh_config is not run, so tools act as the account that ssh logs in to.',
        'If it switches user, host or container, give that place a login of its own, with User or ProxyJump.',
      ),
    )
  }
  if (options.has('remoteforward')) {
    findings.push(
      warning(
        'ssh.remote-forward',
        'The RemoteForward in ssh_config is not opened, so that your own logins can still have it.',
        'If commands there rely on it, as for a proxy, keep `ssh -N` to that host running.',
      ),
    )
  }
  if (options.get('forwardagent') !== 'no') {
    findings.push(
      warning(
        'ssh.agent-forwarded',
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
    if (!(error instanceof SshError) || error.kind !== 'no-channel') throw error
    const text =
      'There is one channel only, so terminals, language servers and copies will not work.'
    return [warning('login.one-channel', text, error.message)]
  }
}

function shellFindings(facts: Facts, { loginFaults }: Account): Finding[] {
  const fix = "Make the start-up files finish unattended, or set PATH in this machine's `env`."
  const findings = [
    ok(
      'shell.ok',
      `${facts.shell} on ${facts.os} ${facts.arch}, at home in ${facts.home}.`,
      `${facts.shell} · ${facts.os} ${facts.arch}`,
    ),
    ...loginFaults.map((text) => warning('shell.no-login-environment', text, fix)),
  ]
  if (facts.stateDir === undefined) {
    findings.push(
      warning(
        'shell.nothing-writable',
        'No folder is writable, so commands end if the link drops, and long output is cut.',
        'Let the account write in /tmp or its home.',
      ),
    )
  }
  return findings
}

function toolFindings({ platform, tools }: Facts, { programs }: Account): Finding[] {
  const toolSet = { gnu: 'GNU', busybox: 'BusyBox', bsd: 'BSD', powershell: 'PowerShell' }[tools]
  const extras = ['bash', 'rg', 'git'].filter((name) => programs[name])
  const found = [toolSet, ...extras].join(', ')
  const findings = [ok('tools.ok', `Found ${found}.`, found)]
  if (platform === 'posix' && !programs['bash']) {
    const text = "There is no bash, so the model's commands run in sh, and some will fail."
    findings.push(warning('tools.no-bash', text, 'Install bash there.'))
  }
  if (!programs['rg']) {
    const text = 'There is no ripgrep, so grep uses slower stock tools.'
    findings.push(warning('tools.no-ripgrep', text, 'For large trees, install ripgrep there.'))
  }
  return findings
}

function sandboxFinding(name: string, { os }: Facts, { sandbox }: Account): Finding {
  if (sandbox === 'account') {
    return ok(
      'sandbox.account',
      'This account is the sandbox: commands can do all that it can.',
      '',
    )
  }
  if (sandbox)
    return ok(
      'sandbox.ok',
      `Commands are confined by ${sandbox}, which a probe confirmed.`,
      sandbox,
    )
  const install = os === 'Linux' ? 'Install bubblewrap there and allow it user namespaces. ' : ''
  return warning(
    'sandbox.none',
    'Nothing can confine commands, so each is refused unless you approve it or grant full access.',
    `${install}If the account itself is the sandbox, as in a container, set \`confinement: account\` for ${name}.`,
  )
}

async function roundTripFinding({ link }: World): Promise<Finding> {
  let best = Infinity
  for (let ping = 0; ping < PINGS; ping++) best = Math.min(best, await link.ping())
  const gist = `${best.toFixed(best < 10 ? 1 : 0)} ms`
  const text = `${gist}, which each step of the agent pays about once.`
  if (best < SLOW_ROUND_TRIP_MS) return ok('round-trip.ok', text, gist)
  const fix = 'A nearer jump host or relay, or none, may shorten it.'
  return { ...warning('round-trip.slow', text, fix), gist }
}

function ok(id: Finding['id'], text: string, gist: string): Finding {
  return { ...finding('ok', id, text), gist: printable(gist) }
}

function warning(id: Finding['id'], text: string, fix: string): Finding {
  return { ...finding('warning', id, text), fix }
}

function finding(level: Finding['level'], id: Finding['id'], text: string): Finding {
  return { id, topic: id.slice(0, id.indexOf('.')) as Topic, level, text: printable(text) }
}
