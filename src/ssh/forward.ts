import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { connect, isIPv6 } from 'node:net'
import { promisify } from 'node:util'
import { asOptions, overMasterArguments } from './arguments.ts'
import type { ChannelStart } from './channel.ts'
import type { SshConfig } from './config.ts'
import type { Launched } from './launcher.ts'
import type { SshTarget } from './target.ts'

const PROHIBITED = 'open failed: administratively prohibited'
/** A refusal takes one round trip. A server that keeps the connection open is not waited for. */
const KNOCK_MS = 3000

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
    async isProhibited() {
      // Something may have cleaned /tmp.
      const readLog = (): Promise<string> => readFile(logFile, 'latin1').catch(() => '')
      const before = await readLog()
      await knock(rule.port)
      return (await readLog()).includes(PROHIBITED, before.length)
    },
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
  const { channel } = await host.logInAgain(
    ['-N', ...alone, ...options, ...argumentsOf(rule)],
    start,
  )
  const close = (): Promise<void> => {
    channel.close()
    return channel.closed
  }
  if (!new RegExp(`cannot listen to port: ${rule.port}\\b`).test(channel.output)) {
    const isProhibited = (): Promise<boolean> =>
      knock(rule.port).then(() => channel.output.includes(PROHIBITED))
    return { isProhibited, close }
  }
  await close()
  return undefined
}

/**
 * sshd gives its verdict on a forward only when a connection is made, and ssh tells only its log.
 * So this makes one, and sends nothing.
 */
async function knock(port: number): Promise<void> {
  const socket = connect(port, '127.0.0.1').end().resume()
  await once(socket, 'close', { signal: AbortSignal.timeout(KNOCK_MS) }).catch(() => {})
  socket.destroy()
}
