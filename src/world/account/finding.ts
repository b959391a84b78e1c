import type { Fault, FaultValues } from '../../coded-error.ts'
import { printable } from '../../printable.ts'
import type { SshErrorCode } from '../../ssh/errors.ts'

/** The layers, each of which needs those before it. */
export type Topic = 'ssh' | 'login' | 'shell' | 'tools' | 'sandbox' | 'round-trip'

/** What the doctor finds short of an error. The comments name each one's values. */
export type FindingId =
  /** version, place, and proxy and enter, which may be empty */
  | 'ssh.ok'
  | 'ssh.remote-command'
  | 'ssh.remote-forward'
  | 'ssh.agent-forwarded'
  /** user, hostname */
  | 'login.ok'
  | 'login.one-channel'
  /** shell, os, arch, home */
  | 'shell.ok'
  /** shell */
  | 'shell.no-login-environment'
  | 'shell.nothing-writable'
  /** names */
  | 'shell.withheld'
  /** found */
  | 'tools.ok'
  | 'tools.no-bash'
  | 'tools.no-ripgrep'
  /** From the command line alone. */
  | 'tools.outdated-plugin'
  /** runner, writable (may be empty) */
  | 'sandbox.ok'
  | 'sandbox.account'
  | 'sandbox.full-access'
  /** With `faults`. */
  | 'sandbox.none'
  /** Linux 5.13 to 6.1. version: with 1, files cannot be renamed from one folder to another. */
  | 'sandbox.old-landlock'
  /** ms */
  | 'round-trip.ok'
  | 'round-trip.slow'

export interface Finding {
  /** Stable, for programs and translations: `tools.no-ripgrep`, `login.host-key-changed`. */
  id: FindingId | `${Topic}.${SshErrorCode | 'failed'}`
  topic: Topic
  level: 'ok' | 'warning' | 'error'
  values: FaultValues
  /** An error itself, or why there is no sandbox. */
  faults?: Fault[]
  text: string
  /** What to do. An error's text says so itself. */
  fix?: string
}

export function finding(
  level: Finding['level'],
  id: Finding['id'],
  values: FaultValues,
  text: string,
  fix?: string,
): Finding {
  const topic = id.slice(0, id.indexOf('.')) as Topic
  const shown = Object.entries(values).map(([name, value]) => [name, printable(String(value))])
  return {
    id,
    topic,
    level,
    values: Object.fromEntries(shown) as FaultValues,
    text: printable(text),
    ...(fix && { fix: printable(fix) }),
  }
}
