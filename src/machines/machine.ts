import { CodedError } from '../coded-error.ts'
import { PLAIN_NAME, PLAIN_NAME_RULE } from '../plain-name.ts'
import type { SshTarget } from '../ssh/target.ts'
import * as values from './setting-values.ts'
import { isRecord } from './shape.ts'

export interface MachineSettings extends Required<Omit<SshTarget, 'id' | 'name'>> {
  /** In lower case. `@tag` names every machine that has it. */
  tags: string[]
  platform: 'auto' | 'posix' | 'windows'
  /** How long processes run on after the hub has vanished. */
  leaseSeconds: number
  /** How long a silent link is given before it counts as dead. */
  deadLinkSeconds: number
  /** Set for every command. */
  env: Record<string, string>
  /** Variables of the account's own that reach commands although their names look secret. */
  passEnv: string[]
  /** Whether commands get the environment of the user's own terminal there. */
  loginEnvironment: boolean
  /** `account` means "this account is the sandbox", and `required` that a person said it is not. */
  confinement: 'auto' | 'account' | 'required'
  /** Folders there, absolute or from `~`, that commands may write to besides the workspace. */
  writable: string[]
}

export interface Machine extends MachineSettings {
  /** Immutable, and part of every workspace's path: twelve lower-case hex digits. */
  id: string
  /** A label, which may change. */
  name: string
  source: 'saved' | 'config' | 'fleet' | 'ad-hoc'
}

/** Each with the names of its values. */
export type MachineErrorCode =
  /** `bad-<setting>` for each setting: setting, detail. Also `bad-name`: name. */
  | `bad-${string}`
  | 'no-login'
  | 'not-settings'
  /** setting, known */
  | 'unknown-setting'
  /** name */
  | 'reserved-name'
  /** name */
  | 'name-taken'
  /** name, known */
  | 'no-machine'
  /** machine */
  | 'configured-machine'
  /** machine, other */
  | 'same-login'
  /** path */
  | 'no-key'
  /** text */
  | 'not-an-address'

/** A bad name or setting, or a machine that is not there. */
export class MachineError extends CodedError<MachineErrorCode> {
  override readonly name = 'MachineError'
}

export const DEFAULT_SETTINGS: Omit<MachineSettings, 'login'> = {
  sshArgs: [],
  enter: [],
  tags: [],
  multiplex: process.platform !== 'win32',
  hostKeyPolicy: 'ask',
  connectTimeoutSeconds: 20,
  platform: 'auto',
  leaseSeconds: 86_400,
  deadLinkSeconds: 25,
  env: {},
  passEnv: [],
  loginEnvironment: true,
  confinement: 'auto',
  writable: [],
}

const PARSERS: { [Key in keyof MachineSettings]: (value: unknown) => MachineSettings[Key] } = {
  login: values.parseLogin,
  sshArgs: values.parseSshArgs,
  enter: values.parseEnter,
  tags: values.parseTags,
  multiplex: values.parseBoolean,
  hostKeyPolicy: values.oneOf('ask', 'accept-new', 'strict'),
  connectTimeoutSeconds: values.secondsUpTo(3600),
  platform: values.oneOf('auto', 'posix', 'windows'),
  leaseSeconds: values.secondsUpTo(365 * 86_400),
  deadLinkSeconds: values.secondsUpTo(600),
  env: values.parseEnv,
  passEnv: values.parseVariableNames,
  loginEnvironment: values.parseBoolean,
  confinement: values.oneOf('auto', 'account', 'required'),
  writable: values.parseFolders,
}

export const SETTING_NAMES = Object.keys(PARSERS) as (keyof MachineSettings)[]

export function parseMachineSettings(raw: unknown): MachineSettings {
  const { login, ...given } = parseGivenSettings(raw)
  if (login === undefined) {
    throw new MachineError(
      'no-login',
      'The machine has no `login`: give an ssh alias or user@host.',
    )
  }
  return { login, ...DEFAULT_SETTINGS, ...given }
}

/** Checks the settings that are present, and adds no defaults. */
export function parseGivenSettings(raw: unknown): Partial<MachineSettings> {
  if (!isRecord(raw)) {
    throw new MachineError(
      'not-settings',
      'Machine settings must be a mapping, such as `{ login: me@host }`.',
    )
  }
  const given = Object.entries(raw).filter(([, value]) => value !== undefined && value !== null)
  return Object.fromEntries(given.map(([key, value]) => parseSetting(settingNamed(key), value)))
}

export function settingsOf(machine: Machine): MachineSettings {
  const { id: _id, name: _name, source: _source, ...settings } = machine
  return settings
}

/** Names appear in `name:/path`, in ssh_config and on command lines. */
export function parseMachineName(raw: unknown): string {
  const name = typeof raw === 'string' ? raw.trim().normalize() : ''
  if (name.toLowerCase() === 'hub') {
    throw new MachineError(
      'reserved-name',
      '`hub` stands for this computer: choose another name.',
      {
        values: { name },
      },
    )
  }
  if (PLAIN_NAME.test(name)) return name
  throw new MachineError(
    'bad-name',
    `${JSON.stringify(raw ?? '')} cannot name a machine: ${PLAIN_NAME_RULE}.`,
    { values: { name } },
  )
}

/** In any letter case. */
export function settingNamed(key: string): keyof MachineSettings {
  const name = SETTING_NAMES.find((known) => known.toLowerCase() === key.trim().toLowerCase())
  if (name) return name
  const known = SETTING_NAMES.join(', ')
  throw new MachineError('unknown-setting', `\`${key}\` is not a machine setting: use ${known}.`, {
    values: { setting: key, known },
  })
}

function parseSetting(name: keyof MachineSettings, value: unknown): [string, unknown] {
  try {
    return [name, PARSERS[name](value)]
  } catch (cause) {
    const detail = (cause as Error).message
    throw new MachineError(`bad-${name}`, `Bad \`${name}\`: ${detail}`, {
      cause,
      values: { setting: name, detail },
    })
  }
}
