// Between the boxes of the machine form and a machine's settings.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Machine, MachineSettings } from '../../machines/machine.ts'
import { checkSshArgs, parseSshCommandLine, splitWords } from '../../ssh/command-line.ts'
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
  const { login, sshArgs, ignored } = parseSshCommandLine(typed)
  if (!/\bssh\b/i.test(typed) && ignored.length > 0) {
    throw new Error(`"${typed}" is not a host: a host name has no spaces.`)
  }
  return withLogin(draft, login, sshArgs)
}

export function settingsOf(
  draft: Draft,
): Pick<MachineSettings, 'login' | 'sshArgs' | 'confinement'> & { name: string } {
  const { host, accountIsSandbox, ...boxes } = spread(draft)
  const [user, port, key] = [boxes.user.trim(), boxes.port.trim(), boxes.key.trim()]
  if (!host) throw new Error('Give a host name, an ssh alias or an ssh command.')
  if (port && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535)) {
    throw new Error(`"${port}" is not a port: give a number from 1 to 65535.`)
  }
  return {
    name:
      boxes.name.trim() ||
      host
        .replaceAll(/[^\p{L}\p{N}._-]+/gu, '-')
        .replace(/^[._-]+/, '')
        .slice(0, 64),
    login: user ? `${user}@${host}` : host,
    sshArgs: [
      ...(port ? ['-p', port] : []),
      ...(key ? ['-i', keyFile(key)] : []),
      ...checkSshArgs(splitWords(boxes.options)),
    ],
    confinement: accountIsSandbox ? 'account' : 'auto',
  }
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

/** ssh only warns of a missing key, and would look for a relative one wherever dsh next starts. */
function keyFile(typed: string): string {
  const path = resolve(typed.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=[\\/])/, homedir))
  if (existsSync(path)) return path
  throw new Error(`There is no key file at ${path}: give its full path on this computer.`)
}

function asTyped(word: string): string {
  return /^$|[\s'"\\]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : word
}
