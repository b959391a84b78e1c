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
export function derivedMachineId({ login, enter = [] }: SshTarget, config: SshConfig): string {
  const digest = createHash('sha256').update(JSON.stringify([...config.place(login), ...enter]))
  return digest.digest().subarray(0, ID_BYTES).toString('hex')
}
