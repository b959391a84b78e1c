export type SshErrorKind =
  | 'no-ssh'
  | 'bad-config'
  | 'unknown-host'
  | 'unreachable'
  | 'host-key-unknown'
  | 'host-key-changed'
  | 'needs-person'
  | 'refused-login'
  | 'start-up'
  | 'no-channel'
  | 'no-forward'

interface SshErrorOptions extends ErrorOptions {
  output?: string
  retryable?: boolean
}

/** The message is one sentence that names the machine and the next step. */
export class SshError extends Error {
  override readonly name = 'SshError'
  readonly kind: SshErrorKind
  /** Only network faults are: a repeated bad login gets the user banned. */
  readonly retryable: boolean
  /** The end of what the far side printed. Untrusted. */
  readonly output: string

  constructor(kind: SshErrorKind, message: string, options: SshErrorOptions = {}) {
    super(message, options)
    this.kind = kind
    this.retryable = options.retryable ?? kind === 'unreachable'
    this.output = options.output ?? ''
  }
}

export function cannotRunSsh(machine: string, cause: Error): SshError {
  return new SshError(
    'no-ssh',
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause },
  )
}
