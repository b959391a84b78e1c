// Saved passwords and passphrases. They live in dsh's credentials and go nowhere but to ssh.
import { CodedError } from '../../coded-error.ts'
import { Queue } from '../../queue.ts'
import type { Question } from '../../ssh/askpass.ts'
import { type Place, resolveSshConfig } from '../../ssh/config.ts'
import type { SshTarget } from '../../ssh/target.ts'

/**
 * One machine's secrets, by what each unlocks: `passphrase /key`, `password me@host at <place>`
 * or `sudo me at <place>`.
 */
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

const VERSION = 2

/** One login may settle two secrets at once, and the next must see both. */
const turns = new Queue()

/** Version 1 named no places. `firstPlace` is where the machine led then, if that can be told. */
export function savedKeyring(
  credentials: Credentials,
  machineId: string,
  firstPlace: () => Promise<Place | undefined>,
): Keyring {
  const name = `FARHAND_SECRETS_${machineId.toUpperCase()}`
  const read = async (): Promise<Secrets> => {
    const stored = await credentials.resolve(name)
    if (!stored) return {}
    const { version, secrets } = parseSecrets(name, stored.value)
    if (version === VERSION) return secrets
    const place = await firstPlace()
    if (!place) return onlyPassphrases(secrets)
    const placed = Object.fromEntries(
      Object.entries(secrets).map(([subject, secret]) => [at(place, subject), secret]),
    )
    // dsh does not write an entry that comes from its environment.
    await write(placed).catch(() => undefined)
    return placed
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
  return Object.fromEntries(entries.filter(([subject]) => isPassphrase(subject)))
}

function isPassphrase(subject: string): boolean {
  return subject.startsWith('passphrase ')
}

/** A prompt names no port or proxy, and sudo's no host, so one prompt may come from many servers. */
function at(place: Place, subject: string): string {
  return isPassphrase(subject) ? subject : `${subject} at ${JSON.stringify(place)}`
}

/**
 * What a prompt unlocks, from the words that ssh itself puts first. A secret answers only its own
 * subject, so neither a jump host nor an edited address is ever sent another host's password.
 */
export function subjectOf({ kind, prompt, place }: Question): string | undefined {
  const key = /^Enter passphrase for key '(.+)': ?$/.exec(prompt)?.[1]
  if (kind === 'passphrase' && key) return `passphrase ${key}`
  const sudoer = /^\[sudo\] password for (.+): ?$/.exec(prompt)?.[1]
  if (kind === 'sudo' && sudoer) return at(place, `sudo ${sudoer}`)
  const account = (/^\(([^()]+@[^\s()]+)\) /.exec(prompt) ??
    /^([^()]+@\S+)'s password: ?$/.exec(prompt))?.[1]
  // A server that asks for a new password must not be given the old one, nor have it saved.
  if (kind !== 'password' || !account || /\bnew\b|新/i.test(prompt.replace(account, '')))
    return undefined
  return passwordSubject(place, account)
}

/** The subject of the password prompt that this login will show. */
export async function passwordSubjectOf(target: SshTarget): Promise<string> {
  const config = await resolveSshConfig(target)
  const host = config.options.get('hostkeyalias') ?? config.options.get('hostname')
  return passwordSubject(config.place(target.login), `${config.options.get('user')}@${host}`)
}

function passwordSubject(place: Place, account: string): string {
  return at(place, `password ${account.replace(/@[^@]+$/, (host) => host.toLowerCase())}`)
}

function parseSecrets(name: string, text: string): { version: number; secrets: Secrets } {
  try {
    const { version, secrets } = JSON.parse(text) as { version: number; secrets: Secrets }
    if (version === 1 || version === VERSION) return { version, secrets: { ...secrets } }
  } catch {
    // JSON.parse's own message would quote the secret.
  }
  const message = `Cannot read ${name} in dsh's credentials: delete it, or upgrade dsh-farhand.`
  throw new CodedError('bad-secrets', message, { values: { name } })
}
