import type { Machine } from '../../machines/machine.ts'
import type { Account } from '../account/account.ts'

/** The answer is saved as `confinement`: `account` for yes, and `required` for no. */
export function shouldAskAboutSandbox(
  { confinement, writable }: Pick<Machine, 'confinement' | 'writable'>,
  { sandbox }: Pick<Account, 'sandbox'>,
): boolean {
  return sandbox === undefined && confinement === 'auto' && !writable.includes('/')
}

export function whyNoSandbox({ sandboxFaults }: Pick<Account, 'sandboxFaults'>): string {
  const reasons = new Set(sandboxFaults.map(({ message }) => message))
  return [...reasons].join(' ') || 'This system has no sandbox that dsh-farhand can use.'
}
