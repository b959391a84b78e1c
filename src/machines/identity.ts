import { createHash, randomBytes } from 'node:crypto'
import type { SshConfig } from '../ssh/config.ts'
import type { SshTarget } from '../ssh/target.ts'

const ID_BYTES = 6

export function isMachineId(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{12}$/.test(value)
}

export function randomMachineId(): string {
  return randomBytes(ID_BYTES).toString('hex')
}

/**
 * The id of a machine that is not saved, the same for every alias of one place.
 * Sessions keep it for ever in their paths, so what is hashed must never change.
 */
export function derivedMachineId({ login, enter = [] }: SshTarget, { options }: SshConfig): string {
  const [host, port, user, jump, command = ''] = [
    'hostname',
    'port',
    'user',
    'proxyjump',
    'proxycommand',
  ].map((keyword) => options.get(keyword))
  // With %n, it is the alias that tells the proxy where to go.
  const proxy = jump ?? command.replaceAll('%n', () => login)
  const digest = createHash('sha256').update(JSON.stringify([host, port, user, proxy, ...enter]))
  return digest.digest().subarray(0, ID_BYTES).toString('hex')
}
