// What `farhand` and the machine form both do with a machine that a person has just described.
import { existsSync } from 'node:fs'
import { resolveSshConfig } from '../ssh/config.ts'
import { splitLogin, type SshTarget } from '../ssh/target.ts'
import { MachineError } from './machine.ts'

/** For a machine that was given no name: its host. */
export function nameFromLogin(login: string): string {
  const host = splitLogin(login).host
  const name = host.includes(':') ? `ip6-${host}` : host
  return name
    .replaceAll(/[^\p{L}\p{N}._]+/gu, '-')
    .replaceAll(/^[._-]+|-$/g, '')
    .slice(0, 64)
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
