// Each setting's value, from what people type or save. A bad one throws what was expected.
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { expandHome } from '../expand-home.ts'
import { PLAIN_NAME } from '../plain-name.ts'
import { checkSshArgs } from '../ssh/command-line.ts'
import { tidyEnter } from '../ssh/remote-command.ts'
import { splitLogin } from '../ssh/target.ts'
import { splitWords } from '../ssh/words.ts'
import { isRecord } from './shape.ts'

const MAX_LIST_LENGTH = 256
/** ssh pastes the host and user into a ProxyCommand, which a shell then reads. */
const LOGIN = /^(?!-)([^\p{Cc}'"`$;&|<>(){}]|\$(?=@)){1,255}$/u

export function parseLogin(value: unknown): string {
  const login = typeof value === 'string' ? value.trim().replace(/^ssh:\/\//i, 'ssh://') : ''
  const { user = '', host, port } = splitLogin(login)
  // Windows accounts have spaces in their names, but so has a command.
  if (!LOGIN.test(login) || /\s/.test(host) || /^\S*\bssh\w*\s|\s-/.test(user)) {
    // The value is left out, as a pasted command may hold a password.
    throw new Error('expected an ssh alias or user@host, with any options in `sshArgs`.')
  }
  if (/^$|\/|[^:]:$/.test(host)) throw expected('a host with no path', value)
  // People write `host:2222` and `[::1]`, which ssh does not take as a host.
  const needsUri = port !== undefined || login.endsWith(']')
  return needsUri && !login.startsWith('ssh://')
    ? `ssh://${login.replaceAll(/%(?=.*@)/g, '%25')}`
    : login
}

export function parseSshArgs(value: unknown): string[] {
  const args = checkSshArgs(wordsOf(value, 'a list of ssh options, such as ["-p", "2222"]'))
  return args.map((word, at) => (/^-[Fi]$/.test(args[at - 1] ?? '') ? absoluteFile(word) : word))
}

/** No shell has seen the path, and dsh changes its directory. ssh expands `%d` and `${HOME}`. */
function absoluteFile(path: string): string {
  return /^(none$|[%$]|~[^\\/])/.test(path) ? path : resolve(expandHome(path, homedir()))
}

export function parseEnter(value: unknown): string[] {
  const words = wordsOf(value, 'a command, such as "docker exec -i app"')
  if (words.length === 1 && words[0]?.toLowerCase() === 'none') return []
  if (/^-|^\w+=/.test(words[0] ?? '') || words.some((word) => /^(;|&&?|\|\|?)$/.test(word))) {
    throw new Error('expected one program and its arguments, since no shell reads it.')
  }
  return tidyEnter(words)
}

export function parseTags(value: unknown): string[] {
  const tags = itemsOf(value, /[\s,]+/).map((tag) => {
    const name = tag.replace(/^@/, '')
    if (PLAIN_NAME.test(name)) return name
    throw expected('tags of letters, digits, dots, dashes and underscores, as in web,eu', tag)
  })
  return [...new Set(tags.map((tag) => tag.normalize().toLowerCase()))]
}

/** Folders on the machine, so `~` stays as it is. */
export function parseFolders(value: unknown): string[] {
  const folders = itemsOf(value, /,/).map((folder) => {
    if (!/^(\/|~($|[\\/])|[a-z]:[\\/]|\\\\)/i.test(folder)) {
      throw expected('folders that start with / or ~/, as in ~/.cache,/data', folder)
    }
    return folder.replace(/(?<=[^:\\/])[\\/]+$/, '')
  })
  return [...new Set(folders)]
}

export function parseVariableNames(value: unknown): string[] {
  return [...new Set(itemsOf(value, /[\s,]+/).map(variableName))]
}

export function parseEnv(value: unknown): Record<string, string> {
  if (!isRecord(value)) throw new Error('expected a mapping of names to values.')
  const entries = Object.entries(value).map(([name, text]) => {
    variableName(name)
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

function variableName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name
  // What follows an = may be a secret.
  throw expected("a variable's name", name.replace(/=.*/s, '=…'))
}

export function parseBoolean(value: unknown): boolean {
  const text = typeof value === 'string' ? value.trim().toLowerCase() : value
  if (text === true || text === 'true' || text === 'yes') return true
  if (text === false || text === 'false' || text === 'no') return false
  throw expected('true or false', value)
}

export function oneOf<const Choice extends string>(
  ...choices: Choice[]
): (value: unknown) => Choice {
  return (value) => {
    const text = typeof value === 'string' && value.trim().toLowerCase()
    const choice = choices.find((candidate) => candidate === text)
    if (!choice) throw expected(`one of ${choices.join(', ')}`, value)
    return choice
  }
}

export function secondsUpTo(max: number): (value: unknown) => number {
  return (value) => {
    const seconds = typeof value === 'string' ? Number(value) : value
    if (typeof seconds === 'number' && seconds >= 1 && seconds <= max) return Math.ceil(seconds)
    throw expected(`a number of seconds from 1 to ${max}`, value)
  }
}

/** A list, or one string that is split as a shell would. */
function wordsOf(value: unknown, what: string): string[] {
  return listOf(typeof value === 'string' ? splitWords(value) : value, what)
}

/** A list, or one string that is split at each `separator`. */
function itemsOf(value: unknown, separator: RegExp): string[] {
  const items = listOf(typeof value === 'string' ? value.trim().split(separator) : value, 'a list')
  return items.map((item) => item.trim()).filter(Boolean)
}

function listOf(value: unknown, what: string): string[] {
  const isWord = (word: unknown): boolean =>
    typeof word === 'number' || (typeof word === 'string' && !/[\0\r\n]/.test(word))
  if (!Array.isArray(value) || !value.every(isWord)) throw expected(what, value)
  if (value.length > MAX_LIST_LENGTH) throw new Error(`expected at most ${MAX_LIST_LENGTH} items.`)
  return value.map(String)
}

function expected(what: string, value: unknown): Error {
  return new Error(`expected ${what}, not ${JSON.stringify(value).slice(0, 80)}.`)
}
