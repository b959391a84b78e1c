import { CodedError, type CodedErrorOptions } from '../coded-error.ts'

/**
 * Each code, and what may follow it. `retry` is for faults that pass by themselves. After `person`,
 * trying again unasked could get the account banned, or nag someone who has just said no.
 *
 * Every error has the value `machine`, and the comments name its others. `detail` is in the words
 * of ssh or the far side, and may be empty. `login` is what a person would type after `ssh`.
 * `asked` is a question's kind.
 */
const SEQUELS = {
  /** detail */
  'no-ssh': 'stop',
  /** This ssh cannot pass its questions on. version */
  'old-ssh': 'person',
  /** detail, login */
  'bad-config': 'stop',
  /** A laptop that has just woken has no DNS yet, and macOS words that as it does a typo. detail */
  'unknown-host': 'retry',
  /** detail, login */
  unreachable: 'retry',
  /** seconds */
  'no-answer': 'retry',
  /** login */
  'host-key-unknown': 'person',
  /** entry: the line of known_hosts */
  'host-key-changed': 'stop',
  /** Nobody answered. asked */
  'needs-person': 'person',
  /** asked */
  'wrong-answer': 'person',
  /** login */
  'password-expired': 'person',
  /** detail, login */
  'refused-login': 'person',
  /** detail */
  'dropped-after-login': 'retry',
  'connection-closed': 'retry',
  /** seconds, detail */
  'shell-hangs': 'stop',
  /** status, detail */
  'shell-exited': 'stop',
  /** Our own program could not start there. detail */
  'start-up': 'stop',
  /** For these four: command, which is `enter`, and detail. */
  'container-stopped': 'retry',
  'allocation-ended': 'stop',
  'enter-failed': 'stop',
  'enter-hangs': 'stop',
  /** The place has no `script` program to make a terminal with. */
  'no-terminal': 'stop',
  'no-channel': 'stop',
  /** port */
  'no-forward': 'stop',
} as const

export type SshErrorCode = keyof typeof SEQUELS

interface SshErrorOptions extends CodedErrorOptions {
  retryable?: boolean
}

/** The message is one sentence that names the machine and the next step. */
export class SshError extends CodedError<SshErrorCode> {
  override readonly name = 'SshError'
  readonly retryable: boolean
  readonly needsPerson: boolean

  constructor(code: SshErrorCode, message: string, options: SshErrorOptions = {}) {
    super(code, message, options)
    this.retryable = options.retryable ?? SEQUELS[code] === 'retry'
    this.needsPerson = SEQUELS[code] === 'person'
  }
}

export function cannotRunSsh(machine: string, cause: Error): SshError {
  return new SshError(
    'no-ssh',
    `Cannot run ssh to reach ${machine} (${cause.message}): install the OpenSSH client and put it on PATH.`,
    { cause, values: { machine, detail: cause.message } },
  )
}
