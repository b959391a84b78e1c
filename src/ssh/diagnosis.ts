import type { FaultValues } from '../coded-error.ts'
import { lastLine } from '../printable.ts'
import type { SshConfig } from './config.ts'
import { SshError, type SshErrorCode } from './errors.ts'
import { hostKeyUnknown } from './interview.ts'
import { typedDestination, type SshTarget } from './target.ts'

/** What is known of an ssh that never showed its marker. */
export interface Failure {
  /** ssh's own messages, which the far side cannot write to. */
  log: string
  /** Before login, the banner and what a proxy or jump host said. After it, the remote shell. */
  output: string
  timedOut: boolean
  /** Null when a signal ended it. */
  exitCode: number | null
}

export const CHANGED_HOST_KEY =
  /REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|POSSIBLE DNS SPOOFING/
export const LOGGED_IN = /^Authenticated to /m

const REFUSED =
  /^.*(Permission denied \(|Too many authentication failures|Authentication failed|account has expired).*/m
const NETWORK_FAULT =
  /^.*(connect to host|connect failed|open failed|Network is unreachable|timed out).*/m

export function diagnoseLogin(target: SshTarget, failure: Failure): SshError {
  if (LOGGED_IN.test(failure.log)) return diagnoseStartUp(target, failure)
  const { name, connectTimeoutSeconds: seconds } = target
  const login = typedDestination(target)
  const said = `${failure.log}\n${failure.output}`
  const quote = (pattern: RegExp): string => lastLine(pattern.exec(said)?.[0] ?? '')
  const error = (code: SshErrorCode, message: string, values: FaultValues): SshError =>
    new SshError(code, message, { values: { machine: name, login, ...values } })

  if (CHANGED_HOST_KEY.test(said)) return hostKeyChanged(target, said)
  if (said.includes('Host key verification failed')) return hostKeyUnknown(target)
  if (REFUSED.test(said)) {
    const detail = quote(/^.*(Permissions \d+ for|no such identity).*/m) || quote(REFUSED)
    const message = `${name} refused the login (${detail}): check the user name and key with \`ssh -v ${login}\`.`
    return error('refused-login', message, { detail })
  }
  if (said.includes('Could not resolve hostname')) {
    const detail = quote(/Could not resolve hostname.*/)
    const message = `Cannot find the host of ${name} (${detail}): check the spelling, ~/.ssh/config and your network.`
    return error('unknown-host', message, { detail })
  }
  const misconfigured = quote(/^.*(Unable to negotiate|exec: .*not found|command not found).*/m)
  if (misconfigured) {
    const message = `ssh cannot connect to ${name} as configured (${misconfigured}): fix that until \`ssh ${login}\` works.`
    return error('bad-config', message, { detail: misconfigured })
  }
  if (failure.timedOut) {
    const message = `${name} did not answer within ${seconds} s: check that it is up and reachable, or raise \`connectTimeoutSeconds\` for a slow proxy.`
    return error('no-answer', message, { seconds })
  }
  // A shell reached through the user's own master exits with no login in the log.
  if (failure.exitCode !== null && failure.exitCode !== 255) return diagnoseStartUp(target, failure)
  const detail = quote(NETWORK_FAULT) || lastLine(said) || 'the connection closed'
  const message = `Cannot reach ${name} (${detail}): check that it is up and that \`ssh ${login}\` works.`
  return error('unreachable', message, { detail })
}

/** The login worked, and then our command did not start. */
export function diagnoseStartUp(target: SshTarget, failure: Failure): SshError {
  const { name, connectTimeoutSeconds: seconds } = target
  const { output, log, timedOut, exitCode: status } = failure
  const detail = lastLine(output)
  const values = { machine: name, detail }
  if (/Session open refused|open failed/.test(log)) {
    const message = `${name} allows no further session: raise MaxSessions in its sshd_config.`
    return new SshError('no-channel', message, { values })
  }
  if (output.includes('Your password has expired')) {
    const login = typedDestination(target)
    const message = `The password on ${name} has expired: run \`ssh ${login}\` in a terminal to choose a new one.`
    return new SshError('password-expired', message, { values: { machine: name, login } })
  }
  const words = detail && ` (it printed "${detail}")`
  if (timedOut) {
    const message = `Logged in to ${name}, but its shell ran nothing within ${seconds} s${words}: a start-up file such as ~/.bashrc probably waits for input or starts another shell, so limit that to interactive shells.`
    // A link that stalls just after the login looks the same, unless the shell has spoken.
    const retryable = detail === ''
    return new SshError('shell-hangs', message, { values: { ...values, seconds }, retryable })
  }
  if (status === null || status === 255) {
    const message = `The connection to ${name} dropped just after the login${words}: try again.`
    return new SshError('dropped-after-login', message, { values })
  }
  const message = `Logged in to ${name}, but its shell exited with status ${status} instead of running our command${words}: check the account's shell, its start-up files such as ~/.bashrc, and any ForceCommand.`
  return new SshError('shell-exited', message, { values: { ...values, status } })
}

/** For an ssh that cannot ask, and so was told not to. It says itself when a host key is unknown. */
export function blameOldSsh(target: SshTarget, config: SshConfig, cause: unknown): unknown {
  if (!(cause instanceof SshError)) return cause
  const [{ name: machine }, { version, options }] = [target, config]
  // A jump host's ssh is told nothing, and waits at a console that nobody sees.
  const waited = cause.code === 'no-answer' && options.has('proxyjump')
  if (!waited && cause.code !== 'refused-login') return cause
  const fault = waited ? `The way to ${machine} did not answer` : `${machine} refused the login`
  const message = `${fault}, and ${version} cannot ask you about a password, a passphrase or a host key: update OpenSSH to 8.6 or later, or see that \`ssh ${typedDestination(target)}\` asks nothing.`
  return new SshError('old-ssh', message, { cause, values: { machine, version } })
}

export function hostKeyChanged({ name }: SshTarget, said: string): SshError {
  const entry = lastLine(/Offending .*key.* in (.*)/.exec(said)?.[1] ?? 'known_hosts')
  return new SshError(
    'host-key-changed',
    `The host key of ${name} has changed, which a reinstall or an impostor would cause: check the new key with its owner, and only then delete the old one (${entry}).`,
    { values: { machine: name, entry } },
  )
}
