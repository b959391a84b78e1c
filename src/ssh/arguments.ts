import type { SshConfig } from './config.ts'
import type { SshTarget } from './target.ts'

/** What a person's interactive login may set, and a channel of ours cannot live with. */
const OVERRIDES = {
  RemoteCommand: 'none',
  RequestTTY: 'no',
  SessionType: 'default',
  StdinNull: 'no',
  ForkAfterAuthentication: 'no',
  PermitLocalCommand: 'no',
  ClearAllForwardings: 'yes',
  ForwardX11: 'no',
  Tunnel: 'no',
  EscapeChar: 'none',
  // The link has its own heartbeat. These keep NAT entries alive without giving up on a stall.
  ServerAliveInterval: '15',
  ServerAliveCountMax: '40',
  // The level at which ssh says that it has logged in.
  LogLevel: 'VERBOSE',
}

/** Options for a login. ssh keeps the first value that it sees, so they go before the user's. */
export function loginOptions(target: SshTarget, config: SshConfig): string[] {
  // `ssh -G` shows every keyword that needs overriding, and none that an older ssh would reject.
  const known = Object.entries(OVERRIDES).filter(([key]) => config.options.has(key.toLowerCase()))
  return asOptions({
    ...Object.fromEntries(known),
    ...(!config.canAsk && { BatchMode: 'yes' }),
    StrictHostKeyChecking: hostKeyChecking(target, config),
  })
}

export function masterOptions(socket: string): string[] {
  return asOptions({ ControlMaster: 'yes', ControlPath: socket, ControlPersist: 'no' })
}

/** With `multiplex: false` a login may ride a master that the user has open, but never starts one. */
export function standaloneOptions(target: SshTarget, config: SshConfig): string[] {
  if (!config.options.has('controlpath')) return []
  const ridesUsersMaster = !target.multiplex && process.platform !== 'win32'
  return asOptions(ridesUsersMaster ? { ControlMaster: 'no' } : { ControlPath: 'none' })
}

/** Everything up to the remote command, for an ssh that only talks to our master. */
export function overMasterArguments(socket: string, config: SshConfig, extra: string[]): string[] {
  const options = asOptions({
    ControlPath: socket,
    // Refused a session, ssh would quietly log in afresh. This makes that fail.
    ProxyCommand: 'false',
    ForwardAgent: config.options.get('forwardagent') === 'no' ? 'no' : 'yes',
    EscapeChar: 'none',
  })
  return ['-F', '/dev/null', ...options, ...extra, 'farhand']
}

export function asOptions(options: Record<string, string>): string[] {
  return Object.entries(options).flatMap(([key, value]) => ['-o', `${key}=${value}`])
}

function hostKeyChecking({ hostKeyPolicy }: SshTarget, config: SshConfig): string {
  if (hostKeyPolicy !== 'ask') return hostKeyPolicy === 'strict' ? 'yes' : 'accept-new'
  // The default defers to ssh_config, except that `no` would let a changed key through.
  const configured = config.options.get('stricthostkeychecking') ?? 'ask'
  return configured === 'false' ? 'accept-new' : configured
}
