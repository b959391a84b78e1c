import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { isIPv6 } from 'node:net'
import { promisify } from 'node:util'
import { asOptions, overMasterArguments } from './arguments.ts'
import type { ChannelStart } from './channel.ts'
import type { SshConfig } from './config.ts'
import { isProhibited } from './forward-probe.ts'
import type { Launched } from './launcher.ts'
import type { SshTarget } from './target.ts'

export interface ForwardRule {
  /** ssh's option: `-L` listens on the hub's loopback, and `-R` on the machine's. */
  flag: '-L' | '-R'
  port: number
  to: { host: string; port: number } | { socket: string }
}

export interface SshForward {
  /** For `-L`: whether the machine's sshd refuses it. Finding out makes one empty connection. */
  isProhibited(): Promise<boolean>
  close(): Promise<void>
}

/** What a forward needs of the connection that it hangs on. */
export interface ForwardHost {
  readonly target: SshTarget
  readonly config: SshConfig
  readonly master: { socket: string; logFile: string } | undefined
  logInAgain(options: string[], start: ChannelStart): Promise<Launched>
}

/**
 * Listens until closed or until the connection ends. Gives nothing if ssh says that it cannot.
 * Without a master, ssh does not wait for sshd's verdict on `-R`.
 */
export function forwardPort(host: ForwardHost, rule: ForwardRule): Promise<SshForward | undefined> {
  return (host.master ? overMaster : byLogin)(host, rule)
}

function argumentsOf({ flag, port, to }: ForwardRule): string[] {
  const destination =
    'socket' in to ? to.socket : `${isIPv6(to.host) ? `[${to.host}]` : to.host}:${to.port}`
  return [flag, `127.0.0.1:${port}:${destination}`]
}

async function overMaster(
  { target, config, master }: ForwardHost,
  rule: ForwardRule,
): Promise<SshForward | undefined> {
  const { socket, logFile } = master!
  const tellMaster = (order: string): Promise<boolean> =>
    promisify(execFile)(
      'ssh',
      overMasterArguments(socket, config, ['-O', order, ...argumentsOf(rule)]),
      {
        timeout: target.connectTimeoutSeconds * 1000,
      },
    ).then(
      () => true,
      () => false,
    )
  if (!(await tellMaster('forward'))) return undefined
  return {
    isProhibited: () => isProhibited(rule.port, () => readFile(logFile, 'latin1')),
    close: () => tellMaster('cancel').then(() => {}),
  }
}

async function byLogin(host: ForwardHost, rule: ForwardRule): Promise<SshForward | undefined> {
  const marker = 'farhand-forwarding'
  const options = asOptions({
    ClearAllForwardings: 'no',
    ExitOnForwardFailure: 'no',
    // ssh runs this once it listens.
    PermitLocalCommand: 'yes',
    LocalCommand: `echo ${marker}`,
  })
  // A forward left with the user's own master would outlast us.
  const alone = host.config.options.has('controlpath') ? ['-S', 'none'] : []
  const start = { command: '', input: '', marker }
  const { channel, log, logFile } = await host.logInAgain(
    ['-N', ...alone, ...options, ...argumentsOf(rule)],
    start,
  )
  const close = (): Promise<void> => {
    channel.close()
    return channel.closed
  }
  if (!new RegExp(`cannot listen to port: ${rule.port}\\b`).test(log)) {
    return { isProhibited: () => isProhibited(rule.port, () => readFile(logFile, 'latin1')), close }
  }
  await close()
  return undefined
}

export type Forward = SshForward
export async function openForward(
  host: ForwardHost,
  port: number,
  name: string,
  toPort: number,
): Promise<SshForward> {
  return (await forwardPort(host, { flag: '-L', port, to: { host: name, port: toPort } }))!
}
