// Saved passwords and passphrases. They live in dsh's credentials and go nowhere but to ssh.
import { CodedError } from '../../coded-error.ts'
import { Queue } from '../../queue.ts'
import type { Question } from '../../ssh/askpass.ts'
import { resolveSshConfig } from '../../ssh/config.ts'
import type { SshTarget } from '../../ssh/target.ts'

/** One machine's secrets, by what each unlocks: `password me@host`, `passphrase /key`, `sudo me`. */
export type Secrets = Record<string, string>

export interface Keyring {
  read(): Promise<Secrets>
  /** `undefined` forgets it. */
  put(subject: string, secret: string | undefined): Promise<void>
  replace(secrets: Secrets): Promise<void>
}

/** The part of dsh's `ctx.credentials` that we use. */
export interface Credentials {
  resolve(name: string): Promise<{ value: string } | undefined>
  set(name: string, value: string): Promise<void>
  unset(name: string): Promise<void>
}

const VERSION = 1

/** One login may settle two secrets at once, and the next must see both. */
const turns = new Queue()

export function savedKeyring(credentials: Credentials, machineId: string): Keyring {
  const name = `FARHAND_SECRETS_${machineId.toUpperCase()}`
  const read = async (): Promise<Secrets> => {
    const stored = await credentials.resolve(name)
    return stored ? parseSecrets(name, stored.value) : {}
  }
  const write = (secrets: Secrets): Promise<void> =>
    Object.keys(secrets).length === 0
      ? credentials.unset(name)
      : credentials.set(name, JSON.stringify({ version: VERSION, secrets }))
  return {
    read: () => turns.run(read),
    put: (subject, secret) => turns.run(async () => write(withOne(await read(), subject, secret))),
    replace: (secrets) => turns.run(() => write(secrets)),
  }
}

export function memoryKeyring(secrets: Secrets): Keyring {
  const replace = async (changed: Secrets): Promise<void> => void (secrets = changed)
  return {
    read: async () => secrets,
    put: (subject, secret) => replace(withOne(secrets, subject, secret)),
    replace,
  }
}

function withOne(secrets: Secrets, subject: string, secret: string | undefined): Secrets {
  const { [subject]: _old, ...others } = secrets
  return secret === undefined ? others : { ...others, [subject]: secret }
}

/** Those that unlock the hub's own keys, and are never sent to a machine. */
export function onlyPassphrases(secrets: Secrets): Secrets {
  const entries = Object.entries(secrets)
  return Object.fromEntries(entries.filter(([subject]) => subject.startsWith('passphrase ')))
}

/**
 * What a prompt unlocks, from the words that ssh itself puts first. A secret answers only its own
 * subject, so neither a jump host nor an edited address is ever sent another host's password.
 */
export function subjectOf({ kind, prompt }: Question): string | undefined {
  const key = /^Enter passphrase for key '(.+)': ?$/.exec(prompt)?.[1]
  if (kind === 'passphrase' && key) return `passphrase ${key}`
  const sudoer = /^\[sudo\] password for (.+): ?$/.exec(prompt)?.[1]
  if (kind === 'sudo' && sudoer) return `sudo ${sudoer}`
  const account = (/^\(([^()]+@[^\s()]+)\) /.exec(prompt) ??
    /^([^()]+@\S+)'s password: ?$/.exec(prompt))?.[1]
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
  const message = `Cannot read ${name} in dsh's credentials: delete it, or upgrade dsh-farhand.`
  throw new CodedError('bad-secrets', message, { values: { name } })
}
