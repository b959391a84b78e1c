/** The one line that farhand adds to the user's own ssh_config, and only when asked. */
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { toBytes } from '../bytes.ts'
import { writePrivateFile } from '../local-files.ts'
import { configPath, sshConfigPath } from './ssh-config.ts'

export function userSshConfigPath(): string {
  return join(homedir(), '.ssh', 'config')
}

export function includeLine(home: string): string {
  // Include takes a pattern. From 9.9 on it also expands `${NAME}`, and dies of an unknown `%` token.
  const pattern = configPath(sshConfigPath(home)).replace(/[*?[$]/g, '[$&]')
  return `Include ${pattern.replaceAll('%', '?')}`
}

export function isIncluded(home: string): boolean {
  return readLines().some((line) => isOurs(line, home))
}

/** At the top: below a `Host` line it would hold for that host alone. */
export function setIncluded(home: string, included: boolean): void {
  const lines = readLines()
  const others = lines.filter((line) => !isOurs(line, home))
  if (!included && others.length === lines.length) return
  const ending = others[0]?.endsWith('\r\n') ? '\r\n' : '\n'
  const ours = included ? toBytes(includeLine(home)) + ending : ''
  // ssh would take a byte-order mark on the second line for part of a keyword.
  const rest = others.join('').replace(/^\xef\xbb\xbf/, '')
  const path = userSshConfigPath()
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  // Through a link: many people keep this file in a repository.
  const target = existsSync(path) ? realpathSync(path) : path
  writePrivateFile(target, Buffer.from(ours + rest, 'latin1'))
}

function isOurs(line: string, home: string): boolean {
  return line.replace(/\r?\n$/, '') === toBytes(includeLine(home))
}

/** One character a byte, so that a file in any encoding comes back unchanged. */
function readLines(): string[] {
  const path = userSshConfigPath()
  return existsSync(path) ? readFileSync(path, 'latin1').split(/(?<=\n)/) : []
}
