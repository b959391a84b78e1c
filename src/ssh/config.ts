import { execFile } from 'node:child_process'
import { lastLine } from '../printable.ts'
import { cannotRunSsh, SshError } from './errors.ts'
import { destination, typedDestination, type SshTarget } from './target.ts'

/** What OpenSSH makes of a login, once it has applied Include, Match and the rest. */
export interface SshConfig {
  /** By lower-case keyword. Of a repeated keyword, the last value. */
  options: ReadonlyMap<string, string>
  /** Every value of a keyword, in order. */
  all(keyword: string): string[]
  /** What ssh logged while it read its files. */
  debugLog: string
}

type ConfigQuery = Pick<SshTarget, 'name' | 'login' | 'sshArgs' | 'connectTimeoutSeconds'>

/** Asks `ssh -G`, which opens no connection. */
export function resolveSshConfig(target: ConfigQuery, signal?: AbortSignal): Promise<SshConfig> {
  const args = ['-G', '-vvv', ...destination(target, ['--'])]
  const timeout = target.connectTimeoutSeconds * 1000
  return new Promise((resolve, reject) => {
    const options = { timeout, signal, windowsHide: true, maxBuffer: 64 << 20 }
    execFile('ssh', args, options, (error, stdout, stderr) => {
      if (!error) resolve({ ...parseOptions(stdout), debugLog: stderr })
      else if (signal?.aborted) reject(signal.reason)
      else if (typeof error.code === 'string') reject(cannotRunSsh(target.name, error))
      else reject(badConfig(target, error.killed ? 'a Match exec command hangs' : fault(stderr)))
    }).stdin?.end()
  })
}

function parseOptions(stdout: string): Pick<SshConfig, 'options' | 'all'> {
  const lines = Array.from(
    stdout.matchAll(/^(\S+) (.*)$/gm),
    ([, keyword = '', value = '']) => [keyword.toLowerCase(), value] as const,
  )
  return {
    options: new Map(lines),
    all: (wanted) => lines.filter(([keyword]) => keyword === wanted).map(([, value]) => value),
  }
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
