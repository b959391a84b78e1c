import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { checkSshArgs, splitWords } from '../ssh/command-line.ts'
import type { SshTarget } from '../ssh/target.ts'

export interface MachineSettings extends Omit<SshTarget, 'name'> {
  platform: 'auto' | 'posix' | 'windows'
  /** How long processes run on after the hub has vanished. */
  leaseSeconds: number
  /** How long a silent link is given before it counts as dead. */
  deadLinkSeconds: number
  /** Set for every command. */
  env: Record<string, string>
  /** Whether commands get the environment of the user's own terminal there. */
  loginEnvironment: boolean
  /** `account` means "this account is the sandbox". */
  confinement: 'auto' | 'account'
}

export interface Machine extends MachineSettings {
  /** Immutable, and part of every workspace's path: twelve lower-case hex digits. */
  id: string
  /** A label, which may change. */
  name: string
  source: 'saved' | 'config' | 'fleet' | 'ad-hoc'
}

/** A bad name or setting, or a machine that is not there. The message is for the user. */
export class MachineError extends Error {
  override readonly name = 'MachineError'
  /** What was wrong, for programs and translations: `name-taken`, `bad-<setting>`. */
  readonly kind: string | undefined

  constructor(message: string, options: ErrorOptions & { kind?: string } = {}) {
    super(message, options)
    this.kind = options.kind
  }
}

export const DEFAULT_SETTINGS: Omit<MachineSettings, 'login'> = {
  sshArgs: [],
  multiplex: process.platform !== 'win32',
  hostKeyPolicy: 'ask',
  connectTimeoutSeconds: 20,
  platform: 'auto',
  leaseSeconds: 86_400,
  deadLinkSeconds: 25,
  env: {},
  loginEnvironment: true,
  confinement: 'auto',
}

const PARSERS: { [Key in keyof MachineSettings]: (value: unknown) => MachineSettings[Key] } = {
  login: parseLogin,
  sshArgs: parseSshArgs,
  multiplex: parseBoolean,
  hostKeyPolicy: oneOf('ask', 'accept-new', 'strict'),
  connectTimeoutSeconds: secondsUpTo(3600),
  platform: oneOf('auto', 'posix', 'windows'),
  leaseSeconds: secondsUpTo(365 * 86_400),
  deadLinkSeconds: secondsUpTo(600),
  env: parseEnv,
  loginEnvironment: parseBoolean,
  confinement: oneOf('auto', 'account'),
}

export const SETTING_NAMES = Object.keys(PARSERS) as (keyof MachineSettings)[]

export function parseMachineSettings(raw: unknown): MachineSettings {
  const { login, ...given } = parseGivenSettings(raw)
  if (login === undefined) {
    throw new MachineError('The machine has no `login`: give an ssh alias or user@host.')
  }
  return { login, ...DEFAULT_SETTINGS, ...given }
}

/** Checks the settings that are present, and adds no defaults. */
export function parseGivenSettings(raw: unknown): Partial<MachineSettings> {
  if (!isRecord(raw)) {
    throw new MachineError('Machine settings must be a mapping, such as `{ login: me@host }`.')
  }
  const given = Object.entries(raw).filter(([, value]) => value !== undefined && value !== null)
  return Object.fromEntries(given.map(([key, value]) => parseSetting(settingNamed(key), value)))
}

/** Names appear in `name:/path`, in ssh_config and on command lines. */
export function parseMachineName(raw: unknown): string {
  const name = typeof raw === 'string' ? raw.trim().normalize() : ''
  if (name.toLowerCase() === 'hub') {
    throw new MachineError('`hub` stands for this computer: choose another name.', {
      kind: 'reserved-name',
    })
  }
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u.test(name)) return name
  throw new MachineError(
    `${JSON.stringify(raw ?? '')} cannot name a machine: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
    { kind: 'bad-name' },
  )
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** In any letter case. */
export function settingNamed(key: string): keyof MachineSettings {
  const name = SETTING_NAMES.find((known) => known.toLowerCase() === key.trim().toLowerCase())
  if (name) return name
  throw new MachineError(`\`${key}\` is not a machine setting: use ${SETTING_NAMES.join(', ')}.`)
}

function parseSetting(name: keyof MachineSettings, value: unknown): [string, unknown] {
  try {
    return [name, PARSERS[name](value)]
  } catch (cause) {
    throw new MachineError(`Bad \`${name}\`: ${(cause as Error).message}`, {
      cause,
      kind: `bad-${name}`,
    })
  }
}

function expected(what: string, value: unknown): Error {
  return new Error(`expected ${what}, not ${JSON.stringify(value).slice(0, 80)}.`)
}

function parseLogin(value: unknown): string {
  const login = typeof value === 'string' ? value.trim() : ''
  // ssh pastes the host and user into a ProxyCommand, which a shell then reads.
  if (!/^[^-\s\p{Cc}'"`$;&|<>(){}][^\s\p{Cc}'"`$;&|<>(){}]{0,254}$/u.test(login)) {
    throw expected('an ssh alias or user@host, with any options in `sshArgs`', value)
  }
  if (/^ssh:\/\//i.test(login)) return `ssh${login.slice(3)}`
  if (/[/@:]$|\//.test(login) && !login.endsWith('::')) throw expected('a host with no path', value)
  // People write `host:2222` and `[::1]`, which ssh does not take as a host.
  return /^([^:]+:\d+|(.*@)?\[.+\](:\d+)?)$/.test(login) ? `ssh://${login}` : login
}

function parseSshArgs(value: unknown): string[] {
  const words: unknown = typeof value === 'string' ? splitWords(value) : value
  const isWord = (word: unknown): boolean =>
    typeof word === 'number' || (typeof word === 'string' && !/[\0\r\n]/.test(word))
  if (!Array.isArray(words) || words.length > 256 || !words.every(isWord)) {
    throw expected('a list of ssh options, such as ["-p", "2222"]', value)
  }
  const args = checkSshArgs(words.map(String))
  return args.map((word, at) => (/^-[Fi]$/.test(args[at - 1] ?? '') ? absoluteFile(word) : word))
}

/** No shell has seen the path, and dsh changes its directory. ssh expands `%d` and `${HOME}`. */
function absoluteFile(path: string): string {
  return /^(none$|[%$]|~[^\\/])/.test(path) ? path : resolve(path.replace(/^~/, homedir))
}

function parseBoolean(value: unknown): boolean {
  const text = typeof value === 'string' ? value.trim().toLowerCase() : value
  if (text === true || text === 'true' || text === 'yes') return true
  if (text === false || text === 'false' || text === 'no') return false
  throw expected('true or false', value)
}

function parseEnv(value: unknown): Record<string, string> {
  if (!isRecord(value)) throw new Error('expected a mapping of names to values.')
  const entries = Object.entries(value).map(([name, text]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) throw expected("a variable's name", name)
    if (!['string', 'number', 'boolean'].includes(typeof text) || String(text).includes('\0')) {
      throw new Error(`the value of ${name} must be text.`)
    }
    // Taken literally, `~/bin:$PATH` would hide every program from every command.
    if (name.endsWith('PATH') && /(^|:)~|\$[{a-z]/i.test(String(text))) {
      throw new Error(`no shell expands ~ or $ in ${name}, so write each folder out in full.`)
    }
    return [name, String(text)] as const
  })
  return Object.fromEntries(entries)
}

function oneOf<const Choice extends string>(...choices: Choice[]): (value: unknown) => Choice {
  return (value) => {
    const text = typeof value === 'string' && value.trim().toLowerCase()
    const choice = choices.find((candidate) => candidate === text)
    if (!choice) throw expected(`one of ${choices.join(', ')}`, value)
    return choice
  }
}

function secondsUpTo(max: number): (value: unknown) => number {
  return (value) => {
    const seconds = typeof value === 'string' ? Number(value) : value
    if (typeof seconds === 'number' && seconds >= 1 && seconds <= max) return Math.ceil(seconds)
    throw expected(`a number of seconds from 1 to ${max}`, value)
  }
}
