/** ssh's options, from its getopt string. */
const TAKES_VALUE = 'BDEFIJLOPQRSWbceilmopw'
const TAKES_NONE = '1246ACGKMNTVXYafgknqstvxy'
/** Those that say how to reach and log in to a host, rather than what to do there. */
const REACHES_HOST = '46ABCFIJKPabciklmop'

const MAX_LINE_LENGTH = 16_384

interface SshOption {
  letter: string
  value?: string
}

export interface SshCommandLine {
  login: string
  sshArgs: string[]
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
  if (!login) throw new Error('The ssh command names no host: write it as in `ssh -p 22 me@host`.')
  const after = takeOptions(rest)
  const options = [...before.options, ...after.options]
  const ignored = options.filter((option) => !reachesHost(option))
  return {
    login,
    sshArgs: options.filter(reachesHost).flatMap(asWords),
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
    throw new Error(`ssh's -${unfit.letter} does not say how to reach a machine: leave it out.`)
  }
  return kept.flatMap(asWords)
}

/**
 * Splits as a shell does, expanding nothing. A backslash escapes only a blank or a quote, so that
 * Windows paths survive.
 */
export function splitWords(line: string): string[] {
  if (line.length > MAX_LINE_LENGTH) {
    throw new Error(`The command is longer than ${MAX_LINE_LENGTH} characters.`)
  }
  const pieces = /\\\r?\n|(\s+)|'([^']*)'|"((?:\\"|[^"])*)"|\\([ '"])|(['"])|([^])/g
  const words: string[] = []
  let inWord = false
  for (const match of line.matchAll(pieces)) {
    const [, blank, single, double, escaped, unclosed, plain] = match
    if (unclosed) throw new Error(`The command has a ${unclosed} that is never closed.`)
    const text = single ?? double?.replaceAll('\\"', '"') ?? escaped ?? plain
    if (blank) inWord = false
    // What is left is a line continuation, which joins and adds nothing.
    if (text === undefined) continue
    words.push((inWord ? words.pop() : '') + text)
    inWord = true
  }
  return words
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
        if (value === undefined) throw new Error(`ssh's -${letter} needs a value.`)
        options.push({ letter, value })
        break
      }
      if (!TAKES_NONE.includes(letter)) throw new Error(`ssh has no option ${word}.`)
      options.push({ letter })
    }
  }
  return { options, rest }
}

function reachesHost({ letter }: SshOption): boolean {
  return REACHES_HOST.includes(letter)
}

function asWords({ letter, value }: SshOption): string[] {
  return value === undefined ? [`-${letter}`] : [`-${letter}`, value]
}
