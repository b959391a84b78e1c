// What `farhand` and the machine form both do with a machine that a person has just described.
import { existsSync } from 'node:fs'
import { resolveSshConfig, type SshConfig } from '../ssh/config.ts'
import { enterOf } from '../ssh/remote-command.ts'
import { splitLogin, type SshTarget } from '../ssh/target.ts'
import {
  MachineError,
  parseGivenSettings,
  parseMachineSettings,
  type MachineSettings,
} from './machine.ts'

/** For a machine that was given no name: its host. */
export function nameFromLogin(login: string): string {
  const host = splitLogin(login).host
  const name = host.includes(':') ? `ip6-${host}` : host
  return name
    .replaceAll(/[^\p{L}\p{N}._]+/gu, '-')
    .replaceAll(/^[._-]+|-$/g, '')
    .slice(0, 64)
}

/** The `enter` that an alias's RemoteCommand comes to. Throws if that cannot be told. */
export function configuredEnter({ options }: SshConfig): string[] {
  return enterOf(options.get('remotecommand') ?? '')
}

/** Whether a person's own login may go on to a place where this machine's tools do not. */
export function staysBehind({ enter }: MachineSettings, config: SshConfig): boolean {
  try {
    return enter.length === 0 && configuredEnter(config).length > 0
  } catch {
    return true
  }
}

/**
 * New settings, with the `enter` that the login's RemoteCommand means unless they have their own.
 * It is saved, so that a later change of ssh_config cannot move the machine's sessions.
 */
export async function withPlace(settings: object): Promise<Partial<MachineSettings>> {
  const given = parseGivenSettings(settings)
  if (given.enter) return given
  const target = parseMachineSettings(given)
  const enter = configuredEnter(await resolveSshConfig({ ...target, name: target.login }))
  return enter.length > 0 ? { ...given, enter } : given
}

/** Refuses what could never log in, without connecting. */
export async function checkTarget(target: SshTarget): Promise<void> {
  const { sshArgs } = target
  // Of a missing key ssh only warns, and then fails to log in for no clear reason.
  const keys = sshArgs.filter((word, at) => sshArgs[at - 1] === '-i' && !/^~|[%$]/.test(word))
  const missing = keys.find((key) => !existsSync(key))
  if (missing)
    throw new MachineError('no-key', `There is no key file at ${missing}.`, {
      values: { path: missing },
    })
  await resolveSshConfig(target)
}
