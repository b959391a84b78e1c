import { execFile } from 'node:child_process'
import { isIPv6 } from 'node:net'
import { promisify } from 'node:util'
import { asOptions, overMasterArguments } from './arguments.ts'
import type { ChannelStart } from './channel.ts'
import type { SshConfig } from './config.ts'
import { SshError } from './errors.ts'
import { isProhibited } from './forward-probe.ts'
import type { Launched } from './launcher.ts'
import type { SshTarget } from './target.ts'

export interface Forward {
  /** Whether the machine's sshd refuses it. Finding out makes one empty connection. */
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

/** Listens on the hub's loopback only, until closed or until the connection ends. */
export async function openForward(
  host: ForwardHost,
  localPort: number,
  remoteHost: string,
  remotePort: number,
): Promise<Forward> {
  const address = isIPv6(remoteHost) ? `[${remoteHost}]` : remoteHost
  const rule = ['-L', `127.0.0.1:${localPort}:${address}:${remotePort}`]
  const forward = await (host.master ? overMaster : byLogin)(host, localPort, rule)
  if (forward) return forward
  const { name: machine } = host.target
  throw new SshError(
    'no-forward',
    `Cannot listen on port ${localPort} for ${machine}: if it is in use, choose another local port.`,
    { values: { machine, port: localPort } },
  )
}

async function overMaster(
  { target, config, master }: ForwardHost,
  localPort: number,
  rule: string[],
): Promise<Forward | undefined> {
  const { socket, logFile } = master!
  const tellMaster = (order: string): Promise<boolean> =>
    promisify(execFile)('ssh', overMasterArguments(socket, config, ['-O', order, ...rule]), {
      timeout: target.connectTimeoutSeconds * 1000,
    }).then(
      () => true,
      () => false,
    )
  if (!(await tellMaster('forward'))) return undefined
  return {
    isProhibited: () => isProhibited(localPort, logFile),
    close: () => tellMaster('cancel').then(() => {}),
  }
}

async function byLogin(
  host: ForwardHost,
  localPort: number,
  rule: string[],
): Promise<Forward | undefined> {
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
    ['-N', ...alone, ...options, ...rule],
    start,
  )
  const close = (): Promise<void> => {
    channel.close()
    return channel.closed
  }
  if (!new RegExp(`cannot listen to port: ${localPort}\\b`).test(log)) {
    return { isProhibited: () => isProhibited(localPort, logFile), close }
  }
  await close()
  return undefined
}
