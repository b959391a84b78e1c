// Saved passwords and passphrases. They live in dsh's credentials and go nowhere but to ssh.
import type { Question } from '../../ssh/askpass.ts'
import { resolveSshConfig } from '../../ssh/config.ts'
import type { SshTarget } from '../../ssh/target.ts'

/** One machine's secrets, by what each unlocks: `password me@host` or `passphrase /the/key`. */
export type Secrets = Record<string, string>

export interface Keyring {
  read(): Promise<Secrets>
  write(secrets: Secrets): Promise<void>
}

/** The part of dsh's `ctx.credentials` that we use. */
export interface Credentials {
  resolve(name: string): Promise<{ value: string } | undefined>
  set(name: string, value: string): Promise<void>
  unset(name: string): Promise<void>
}

const VERSION = 1

export function savedKeyring(credentials: Credentials, machineId: string): Keyring {
  const name = `FARHAND_SECRETS_${machineId.toUpperCase()}`
  return {
    async read() {
      const stored = await credentials.resolve(name)
      return stored ? parseSecrets(name, stored.value) : {}
    },
    write: (secrets) =>
      Object.keys(secrets).length === 0
        ? credentials.unset(name)
        : credentials.set(name, JSON.stringify({ version: VERSION, secrets })),
  }
}

export function memoryKeyring(secrets: Secrets): Keyring {
  return {
    read: () => Promise.resolve(secrets),
    write(changed) {
      secrets = changed
      return Promise.resolve()
    },
  }
}

/**
 * What a prompt unlocks, from the words that ssh itself puts first. A secret answers only its own
 * subject, so neither a jump host nor an edited address is ever sent another host's password.
 */
export function subjectOf({ kind, prompt }: Question): string | undefined {
  const key = /^Enter passphrase for key '(.+)': ?$/.exec(prompt)?.[1]
  if (kind === 'passphrase' && key) return `passphrase ${key}`
  const account = (/^\((\S+@\S+)\) /.exec(prompt) ?? /^(\S+@\S+)'s password: ?$/.exec(prompt))?.[1]
  // A server that asks for a new password must not be given the old one, nor have it saved.
  if (kind !== 'password' || !account || /\bnew\b|新/i.test(prompt.replace(account, '')))
    return undefined
  return passwordSubject(account)
}

/** The subject of the password prompt that this login will show. */
export async function passwordSubjectOf(target: SshTarget): Promise<string> {
  const { options } = await resolveSshConfig(target)
  return passwordSubject(
    `${options.get('user')}@${options.get('hostkeyalias') ?? options.get('hostname')}`,
  )
}

function passwordSubject(account: string): string {
  return `password ${account.replace(/@[^@]+$/, (host) => host.toLowerCase())}`
}

function parseSecrets(name: string, text: string): Secrets {
  try {
    const { version, secrets } = JSON.parse(text) as { version: number; secrets: Secrets }
    if (version === VERSION) return { ...secrets }
  } catch {
    // JSON.parse's own message would quote the secret.
  }
  throw new Error(`Cannot read ${name} in dsh's credentials: delete it, or upgrade dsh-farhand.`)
}
