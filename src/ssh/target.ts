import { joinWords } from './words.ts'

export type HostKeyPolicy = 'ask' | 'accept-new' | 'strict'

/** How the system's ssh reaches one machine. */
export interface SshTarget {
  /** Passed on in each question, since a name may change hands. */
  id?: string
  /** What messages call the machine. */
  name: string
  /** An ssh_config alias, `user@host` or an `ssh://` URI. It never starts with a dash. */
  login: string
  sshArgs: readonly string[]
  /** The command that leads from the login to the real place. A program and its arguments follow it. */
  enter?: readonly string[]
  multiplex: boolean
  hostKeyPolicy: HostKeyPolicy
  connectTimeoutSeconds: number
}

export interface Login {
  user: string | undefined
  host: string
  port: string | undefined
}

/** As in ssh, the user's name ends at the last `@`. An IPv6 address has a port only in brackets. */
export function splitLogin(login: string): Login {
  const [, uri, user, place = ''] = /^(ssh:\/\/)?(?:(.*)@)?(.*?)$/is.exec(login) ?? []
  const address = uri ? place.replace(/\/$/, '') : place
  const [, bracketed, named, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(address) ?? []
  return {
    user: uri && user ? percentDecoded(user) : user,
    host: bracketed ?? named ?? address,
    port,
  }
}

function percentDecoded(text: string): string {
  return text.replaceAll(/(%[\da-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
  )
}

/** The user's part of ssh's command line. `late` options go after theirs. */
export function destination(
  { login, sshArgs }: Pick<SshTarget, 'login' | 'sshArgs'>,
  late: readonly string[] = [],
): string[] {
  // In a URI, ssh rejects an @ in the user's name and, in many versions, an IPv6 address.
  const { user, host, port } = splitLogin(login)
  return [...sshArgs, ...(port ? ['-p', port] : []), ...late, user ? `${user}@${host}` : host]
}

/** What a person would type after `ssh` to reach the machine as we do. */
export function typedDestination(target: Pick<SshTarget, 'login' | 'sshArgs'>): string {
  return joinWords(destination(target))
}
