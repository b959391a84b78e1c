// Between the boxes of the machine form and a machine's settings.
import {
  type Machine,
  MachineError,
  type MachineSettings,
  parseGivenSettings,
} from '../../machines/machine.ts'
import { nameFromLogin } from '../../machines/typed.ts'
import { parseSshCommandLine } from '../../ssh/command-line.ts'
import { BLANK_DRAFT, type Draft } from './protocol.ts'

const LOGIN =
  /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?:\[(?<bracketed>.+)\]|(?<named>[^:]+)|(?<bare>.*:.*:.*?))(?::(?<port>\d+))??\/?$/i

export function draftOf({ id, name, login, sshArgs, confinement }: Machine): Draft {
  const draft = { ...BLANK_DRAFT, id, name, accountIsSandbox: confinement === 'account' }
  return withLogin(draft, login, sshArgs)
}

/** What the host box says wins over the other boxes, since it was typed or pasted whole. */
export function spread(draft: Draft): Draft {
  const typed = draft.host.trim()
  if (!/\s/.test(typed)) return withLogin(draft, typed, [])
  try {
    const { login, sshArgs, ignored } = parseSshCommandLine(typed)
    if (/\bssh\b/i.test(typed) || ignored.length === 0) return withLogin(draft, login, sshArgs)
  } catch (cause) {
    throw new MachineError((cause as Error).message, { cause, kind: 'bad-login' })
  }
  throw new MachineError(`"${typed}" is not a host: a host name has no spaces.`, {
    kind: 'bad-login',
  })
}

export function settingsOf(
  draft: Draft,
): Pick<MachineSettings, 'login' | 'sshArgs' | 'confinement'> & { name: string } {
  const { host, accountIsSandbox, ...boxes } = spread(draft)
  const [user, port, key] = [boxes.user.trim(), boxes.port.trim(), boxes.key.trim()]
  if (!host) {
    throw new MachineError('Give a host name, an ssh alias or an ssh command.', {
      kind: 'bad-login',
    })
  }
  const { sshArgs: options = [] } = parseGivenSettings({ sshArgs: boxes.options })
  return {
    name: boxes.name.trim() || nameFromLogin(host),
    login: user ? `${user}@${host}` : host,
    sshArgs: [
      ...(port ? ['-p', String(parsePort(port))] : []),
      ...(key ? ['-i', key.replace(/^(["'])(.*)\1$/, '$2')] : []),
      ...options,
    ],
    confinement: accountIsSandbox ? 'account' : 'auto',
  }
}

export function parsePort(typed: string): number {
  const port = Number(typed)
  if (/^\s*\d+\s*$/.test(typed) && port >= 1 && port <= 65_535) return port
  throw new MachineError(`"${typed}" is not a port: give a number from 1 to 65535.`, {
    kind: 'bad-port',
  })
}

function withLogin(draft: Draft, login: string, sshArgs: readonly string[]): Draft {
  const parts = LOGIN.exec(login)?.groups ?? {}
  const others = [...sshArgs]
  const take = (option: string): string | undefined =>
    others.includes(option) ? others.splice(others.indexOf(option), 2)[1] : undefined
  return {
    ...draft,
    host: parts['bracketed'] ?? parts['named']?.replace(/\/$/, '') ?? parts['bare'] ?? login,
    user: take('-l') ?? parts['user'] ?? draft.user,
    port: take('-p') ?? parts['port'] ?? draft.port,
    key: take('-i') ?? draft.key,
    options: others.length > 0 ? others.map(asTyped).join(' ') : draft.options,
  }
}

function asTyped(word: string): string {
  return /^$|[\s'"\\]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : word
}
