import { baseName } from './entering-programs.ts'
import { enterOf } from './remote-command.ts'
import { CommandLineError, splitWords } from './words.ts'

/** ssh's options, from its getopt string. */
const TAKES_VALUE = 'BDEFIJLOPQRSWbceilmopw'
const TAKES_NONE = '1246ACGKMNTVXYafgknqstvxy'
/** Those that say how to reach and log in to a host, rather than what to do there. */
const REACHES_HOST = '46ABCFIJKPabciklmop'

const SSH = /(^|[\\/])ssh(\.exe)?$/i
const OTHER_PROGRAM = /(^|\/)(sshpass|autossh|mosh|et|sudo|scp|sftp|rsync|putty|plink)$/
/** What to paste instead, by the program that was. */
const ADVICE = new Map([
  [
    'gcloud',
    'paste what the same command prints with --dry-run, or run `gcloud compute config-ssh` and give its alias',
  ],
  ['az', 'run `az ssh config` and give its alias'],
  ['tsh', 'add what `tsh config` prints to ~/.ssh/config and give the host'],
  ['vagrant', 'add what `vagrant ssh-config` prints to ~/.ssh/config and give its alias'],
  ['sudo', "paste it without sudo, with -i and a key of your own if it needs root's"],
])

interface SshOption {
  letter: string
  value?: string
}

export interface SshCommandLine {
  login: string
  sshArgs: string[]
  /** What leads from the login to the real place, if the remote command does. */
  enter: string[]
  /** What was left out because it shapes a session: `-t`, `-L 80:x:80`, `tmux attach`. */
  ignored: string[]
}

export interface PasteOptions {
  /** The person has given `enter` themselves, so the remote command need not be understood. */
  hasEnter?: boolean
}

/** Reads a pasted `ssh -p 2222 me@host`. The word `ssh` and a leading prompt are optional. */
export function parseSshCommandLine(line: string, options?: PasteOptions): SshCommandLine {
  const words = splitWords(line)
  if (/^[$%>#]$/.test(words[0] ?? '')) words.shift()
  return parseSshWords(words, options)
}

/** The same, once a shell has split the words. */
export function parseSshWords(
  typed: readonly string[],
  { hasEnter }: PasteOptions = {},
): SshCommandLine {
  const { words, wrappers, saysSsh } = afterSsh(typed)
  const before = takeOptions(words)
  const [login, ...rest] = before.rest
  if (!login) {
    const message = 'The ssh command names no host: write it as in `ssh -p 22 me@host`.'
    throw new CommandLineError('no-host', message)
  }
  const after = takeOptions(rest)
  if (!saysSsh && after.rest.length > 0) throw notSsh(login)
  const options = [...before.options, ...after.options]
  // ssh joins these words, and the remote shell splits them again.
  const command = after.rest.join(' ')
  const enter = hasEnter ? [] : enterOf(command)
  const unused = options.filter((option) => !reachesHost(option))
  const ignored = [...wrappers, ...unused.map((option) => asWords(option).join(' '))]
  if (command && enter.length === 0) ignored.push(command)
  return { login, sshArgs: options.filter(reachesHost).flatMap(asWords), enter, ignored }
}

/** Passes over `ssh` and what may stand before it, of which only the names are kept. */
function afterSsh(typed: readonly string[]): {
  words: string[]
  wrappers: string[]
  saysSsh: boolean
} {
  const at = typed.findIndex(
    (word, index) => SSH.test(word) && !/^-[Ffip]$/.test(typed[index - 1] ?? ''),
  )
  const [first = ''] = typed
  const lead = at < 0 || first.startsWith('-') ? undefined : typed.slice(0, at)
  if (lead === undefined) {
    if (OTHER_PROGRAM.test(first) && typed.length > 1) throw notSsh(first)
    // A Windows account's name, typed with no quotes.
    const isOneLogin = /^[^@]+@\S+$/.test(typed.join(' ')) && !/(^| )-/.test(typed.join(' '))
    return { words: isOneLogin ? [typed.join(' ')] : [...typed], wrappers: [], saysSsh: false }
  }
  const program = lead.find((word) => !/^(env$|\w+=)/.test(word))
  if (program !== undefined && baseName(program) !== 'sshpass') throw notSsh(program)
  const wrappers = program ? ['sshpass and its password, which is asked when connecting'] : []
  return { words: typed.slice(at + 1), wrappers, saysSsh: true }
}

function notSsh(word: string): CommandLineError {
  const program = baseName(word)
  const advice =
    ADVICE.get(program) ?? 'give a host, an ssh alias, or a command that starts with ssh'
  const message = `\`${program} …\` is neither a host nor an ssh command: ${advice}.`
  return new CommandLineError('not-ssh', message, { values: { program, advice } })
}

/** Checks a machine's `sshArgs`, and drops the flags that only set how much ssh prints or a tty. */
export function checkSshArgs(words: readonly string[]): string[] {
  const { options, rest } = takeOptions(words)
  if (rest[0] !== undefined) {
    throw new Error(`"${rest[0]}" is not an ssh option: the host belongs in \`login\`.`)
  }
  const kept = options.filter(({ letter }) => !'Tqtvx'.includes(letter))
  const unfit = kept.find((option) => !reachesHost(option))
  if (unfit) {
    throw optionError(
      'unfit-option',
      `-${unfit.letter}`,
      'does not say how to reach a machine: leave it out',
    )
  }
  return kept.flatMap(asWords)
}

function takeOptions(words: readonly string[]): { options: SshOption[]; rest: string[] } {
  const options: SshOption[] = []
  const rest = [...words]
  while (rest[0]?.startsWith('-')) {
    const word = rest.shift() ?? ''
    if (word === '--') break
    for (let at = 1; at < word.length; at++) {
      const letter = word.charAt(at)
      if (TAKES_VALUE.includes(letter)) {
        // `-p 22` as one item of a YAML list is a common slip.
        const value = word.slice(at + 1).trimStart() || rest.shift()
        if (value === undefined)
          throw optionError('option-needs-value', `-${letter}`, 'needs a value')
        options.push({ letter, value })
        break
      }
      if (!TAKES_NONE.includes(letter))
        throw unknownOption(letter === '-' ? word.replace(/=.*/s, '') : `-${letter}`)
      options.push({ letter })
    }
  }
  return { options, rest }
}

function optionError(
  code: 'unfit-option' | 'option-needs-value',
  option: string,
  fault: string,
): Error {
  return new CommandLineError(code, `ssh's ${option} ${fault}.`, { values: { option } })
}

function unknownOption(option: string): Error {
  return new CommandLineError('unknown-option', `ssh has no option ${option}.`, {
    values: { option },
  })
}

function reachesHost({ letter }: SshOption): boolean {
  return REACHES_HOST.includes(letter)
}

function asWords({ letter, value }: SshOption): string[] {
  return value === undefined ? [`-${letter}`] : [`-${letter}`, value]
}
