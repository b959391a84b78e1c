import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { lastLine } from '../printable.ts'
import { cannotRunSsh, SshError } from './errors.ts'
import { destination, typedDestination, type SshTarget } from './target.ts'

export type Place = readonly (string | undefined)[]

/** What OpenSSH makes of a login, once it has applied Include, Match and the rest. */
export class SshConfig {
  /** Each lower-case keyword and its value, in ssh's order. */
  readonly lines: (readonly [keyword: string, value: string])[]
  /** Of a repeated keyword, the last value. */
  readonly options: ReadonlyMap<string, string>
  /** As in `OpenSSH_for_Windows_8.1p1`. */
  readonly version: string

  constructor(stdout: string, stderr: string) {
    const lines = stdout.matchAll(/^(\S+) (.*)$/gm)
    this.lines = Array.from(lines, ([, keyword = '', value = '']) => [keyword.toLowerCase(), value])
    this.options = new Map(this.lines)
    this.version = /OpenSSH_[\w.]+/.exec(stderr)?.[0] ?? 'ssh'
  }

  /** Every value of a keyword. */
  all(wanted: string): string[] {
    return this.lines.filter(([keyword]) => keyword === wanted).map(([, value]) => value)
  }

  /** Where `login` leads, the same for every alias of one server. Ids and secrets are keyed by it. */
  place(login: string): Place {
    const { options } = this
    // With %n, it is the alias that tells the proxy where to go.
    const command = (options.get('proxycommand') ?? '').replaceAll('%n', () => login)
    const proxy = options.get('proxyjump') ?? command
    return [options.get('hostname'), options.get('port'), options.get('user'), proxy]
  }

  /** Windows' ssh before 8.6 puts its questions to a console, which nobody sees. */
  get canAsk(): boolean {
    return !/Windows_(7\.|8\.[01])/.test(this.version)
  }
}

type ConfigQuery = Pick<SshTarget, 'name' | 'login' | 'sshArgs' | 'connectTimeoutSeconds'>

/** Asks `ssh -G`, which opens no connection. */
export async function resolveSshConfig(
  target: ConfigQuery,
  signal?: AbortSignal,
): Promise<SshConfig> {
  const timeout = AbortSignal.timeout(target.connectTimeoutSeconds * 1000)
  // With -v it gives its version too. Windows' ssh can hang on an input that is a pipe.
  const ssh = spawn('ssh', ['-G', '-v', ...destination(target, ['--'])], {
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
    windowsHide: true,
  })
  const ended = Promise.all([text(ssh.stdout), text(ssh.stderr), once(ssh, 'close')])
  const [stdout, stderr] = await ended.catch((error: Error) => {
    for (const stream of ssh.stdio) stream?.destroy()
    signal?.throwIfAborted()
    if (timeout.aborted) throw badConfig(target, 'a Match exec command hangs')
    throw cannotRunSsh(target.name, error)
  })
  if (ssh.exitCode !== 0) throw badConfig(target, fault(stderr))
  return new SshConfig(stdout, stderr)
}

function fault(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => !/^(debug\d|OpenSSH_)|terminating, /.test(line))
  const usage = lines.findIndex((line) => line.startsWith('usage: '))
  return lastLine(lines.slice(0, usage < 0 ? undefined : usage).join('\n')) || 'a malformed login'
}

function badConfig(target: ConfigQuery, detail: string): SshError {
  const [machine, login] = [target.name, typedDestination(target)]
  return new SshError(
    'bad-config',
    `ssh rejects the configuration for ${machine} (${detail}): fix that, then check it with \`ssh -G ${login}\`.`,
    { values: { machine, login, detail } },
  )
}
