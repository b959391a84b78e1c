export type HostKeyPolicy = 'ask' | 'accept-new' | 'strict'

/** How the system's ssh reaches one machine. */
export interface SshTarget {
  /** What messages call the machine. */
  name: string
  /** An ssh_config alias, `user@host` or an `ssh://` URI, handed to ssh unchanged. */
  login: string
  sshArgs: readonly string[]
  multiplex: boolean
  hostKeyPolicy: HostKeyPolicy
  connectTimeoutSeconds: number
}
