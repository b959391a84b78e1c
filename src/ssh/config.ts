import { execFile } from 'node:child_process'
import { lastLine } from '../printable.ts'
import { cannotRunSsh, SshError } from './errors.ts'
import { destination, typedDestination, type SshTarget } from './target.ts'

/** What OpenSSH makes of a login, once it has applied Include, Match and the rest. */
export interface SshConfig {
  /** By lower-case keyword. Of a repeated keyword, the last value. */
  options: ReadonlyMap<string, string>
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
      if (!error) resolve({ options: parseOptions(stdout), debugLog: stderr })
      else if (signal?.aborted) reject(signal.reason)
      else if (typeof error.code === 'string') reject(cannotRunSsh(target.name, error))
      else reject(badConfig(target, error.killed ? 'a Match exec command hangs' : fault(stderr)))
    }).stdin?.end()
  })
}

function parseOptions(stdout: string): Map<string, string> {
  const lines = [...stdout.matchAll(/^(\S+) (.*)$/gm)]
  return new Map(lines.map(([, keyword = '', value = '']) => [keyword.toLowerCase(), value]))
}

function fault(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => !/^(debug\d|OpenSSH_)|terminating, /.test(line))
  const usage = lines.findIndex((line) => line.startsWith('usage: '))
  return lastLine(lines.slice(0, usage < 0 ? undefined : usage).join('\n')) || 'a malformed login'
}

function badConfig(target: ConfigQuery, reason: string): SshError {
  return new SshError(
    'bad-config',
    `ssh rejects the configuration for ${target.name} (${reason}): fix that, then check it with \`ssh -G ${typedDestination(target)}\`.`,
  )
}
