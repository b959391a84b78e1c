// Keys and configuration for a private sshd, and for the ssh that reaches it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { mustRun } from './basics.ts'

/** Writes a new key pair at `path`, and returns the public line. */
export async function makeKey(path: string, passphrase = ''): Promise<string> {
  await mustRun(['ssh-keygen', '-q', '-t', 'ed25519', '-C', '', '-N', passphrase, '-f', path])
  return readFileSync(`${path}.pub`, 'utf8').trim()
}

export interface SshdLayout {
  /** The hub's folder for both sides' files. sshd's are in its subfolder `sshd`. */
  folder: string
  /** That subfolder, as sshd sees it. */
  seenAs: string
  name: string
  user: string
  port: number
  /** Where ssh connects: `port`, or a proxy's. */
  dialPort: number
  passwordOnly: boolean
  /** Lines that win over the defaults. */
  sshdConfig: string
  sshConfig: string
}

export async function writeSshFiles(layout: SshdLayout): Promise<void> {
  const { folder, seenAs, passwordOnly } = layout
  const write = (name: string, text: string): void => writeFileSync(join(folder, name), `${text}\n`)
  mkdirSync(join(folder, 'sshd'))
  const [hostKey, userKey] = await Promise.all([
    makeKey(join(folder, 'sshd/host_key')),
    makeKey(join(folder, 'key')),
  ])
  write('known_hosts', `[127.0.0.1]:${layout.dialPort} ${hostKey}`)
  write('sshd/authorized_keys', passwordOnly ? '' : userKey)
  write('sshd/log', '')
  write('sshd/extra_config', layout.sshdConfig)
  write(
    'sshd/config',
    `Include "${seenAs}/extra_config"
ListenAddress 127.0.0.1:${layout.port}
HostKey "${seenAs}/host_key"
PidFile "${seenAs}/pid"
AuthorizedKeysFile "${seenAs}/authorized_keys"
StrictModes no
PasswordAuthentication ${passwordOnly ? 'yes' : 'no'}
KbdInteractiveAuthentication no
ChallengeResponseAuthentication no
LogLevel VERBOSE
${/^\s*Subsystem/im.test(layout.sshdConfig) ? '' : 'Subsystem sftp internal-sftp'}`,
  )
  write(
    'ssh_config',
    `Host ${layout.name}
${layout.sshConfig}
  HostName 127.0.0.1
  Port ${layout.dialPort}
  User ${layout.user}
  IdentityFile "${folder}/key"
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile "${folder}/known_hosts"
  GlobalKnownHostsFile /dev/null`,
  )
}
