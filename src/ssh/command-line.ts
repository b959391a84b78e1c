import { CommandLineError, splitWords } from './words.ts'

export { splitWords }

/** ssh's options, from its getopt string. */
const TAKES_VALUE = 'BDEFIJLOPQRSWbceilmopw'
const TAKES_NONE = '1246ACGKMNTVXYafgknqstvxy'
/** Those that say how to reach and log in to a host, rather than what to do there. */
const REACHES_HOST = '46ABCFIJKPabciklmop'

interface SshOption {
  letter: string
  value?: string
}

export interface SshCommandLine {
  login: string
  sshArgs: string[]
  /** What leads from the login to the real place, if the remote command does. */
  enter: string[]
  /** What was left out because it shapes a session: `-t`, `-L 80:x:80`, a remote command. */
  ignored: string[]
}

/** Reads a pasted `ssh -p 2222 me@host`. The word `ssh` and a leading prompt are optional. */
export function parseSshCommandLine(line: string): SshCommandLine {
  const words = splitWords(line)
  if (/^[$%>#]$/.test(words[0] ?? '')) words.shift()
  if (/(^|[\\/])ssh(\.exe)?$/i.test(words[0] ?? '')) words.shift()
  return parseSshWords(words)
}

/** The same, for the words after `ssh` once a shell has split them. */
export function parseSshWords(words: readonly string[]): SshCommandLine {
  const before = takeOptions(words)
  const [login, ...rest] = before.rest
  if (!login)
    throw new CommandLineError(
      'no-host',
      'The ssh command names no host: write it as in `ssh -p 22 me@host`.',
    )
  const after = takeOptions(rest)
  const options = [...before.options, ...after.options]
  const ignored = options.filter((option) => !reachesHost(option))
  return {
    login,
    sshArgs: options.filter(reachesHost).flatMap(asWords),
    enter: [],
    ignored: [...ignored.map(asWords), after.rest].map((part) => part.join(' ')).filter(Boolean),
  }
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
