export type HostKeyPolicy = 'ask' | 'accept-new' | 'strict'

/** How the system's ssh reaches one machine. */
export interface SshTarget {
  /** What messages call the machine. */
  name: string
  /** An ssh_config alias, `user@host` or an `ssh://` URI. It never starts with a dash. */
  login: string
  sshArgs: readonly string[]
  multiplex: boolean
  hostKeyPolicy: HostKeyPolicy
  connectTimeoutSeconds: number
}

/** The user's part of ssh's command line. `late` options go after theirs. */
export function destination(
  { login, sshArgs }: Pick<SshTarget, 'login' | 'sshArgs'>,
  late: readonly string[] = [],
): string[] {
  // Many versions of ssh reject an IPv6 address in a URI.
  const [, user = '', address, port] = /^ssh:\/\/(.*@)?\[(.+)\](?::(\d+))?\/?$/.exec(login) ?? []
  return [...sshArgs, ...(port ? ['-p', port] : []), ...late, address ? user + address : login]
}

/** What a person would type after `ssh` to reach the machine as we do. */
export function typedDestination(target: Pick<SshTarget, 'login' | 'sshArgs'>): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
  return destination(target).map(quoted).join(' ')
}
