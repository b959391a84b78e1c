// How people write the programs that lead somewhere else. This is only for reading what they paste:
// once it is `enter`, every program is run alike.
import { CommandLineError } from './words.ts'

export interface Step {
  /** The program and its own words, made fit to pass bytes with no terminal. */
  enter: string[]
  /** The command that it was to run. */
  rest: string[]
}

/** An option, and its value if that is a word of its own. */
type Option = [name: string, value?: string]
/** `undefined` for a use of the program that we do not know. */
type Reader = (program: string, words: string[]) => Step | undefined

const READERS: Record<string, Reader> = {
  sudo,
  su,
  docker,
  podman: docker,
  nerdctl: docker,
  'docker-compose': docker,
  'podman-compose': docker,
  kubectl,
  oc: kubectl,
  srun,
  salloc: makesNewPlace,
  apptainer,
  singularity: apptainer,
}

export function baseName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1)
}

export function isEnteringProgram(word: string): boolean {
  return Object.hasOwn(READERS, baseName(word))
}

/** The step that `words` start with, if we know it. */
export function readStep([program = '', ...words]: readonly string[]): Step | undefined {
  return isEnteringProgram(program) ? READERS[baseName(program)]?.(program, words) : undefined
}

function sudo(program: string, words: string[]): Step {
  const takesValue = /^(-[CDRTUghprtu]|--(chdir|chroot|group|host|prompt|role|type|user))$/
  const options = without(takeOptions(words, takesValue), '-S', '--stdin', '-p', '--prompt')
  return { enter: [program, ...options], rest: words }
}

/** It takes its command as one string, and passes further words on to the account's shell. */
function su(program: string, words: string[]): Step | undefined {
  const [logins, [user = 'root', ...others]] = partition(words, /^(-|-l|--login)$/)
  if (others.length > 0 || user.startsWith('-')) return undefined
  const login = logins.length > 0 ? ['-l'] : []
  return { enter: [program, ...login, '--', user, '-c', 'exec "$@"', 'sh'], rest: [] }
}

function docker(program: string, words: string[]): Step | undefined {
  const globalValue =
    /^(-[Hcflnp]|--(host|context|config|connection|url|root|runroot|runtime|storage-driver|cgroup-manager|events-backend|log-level|namespace|file|project-name|project-directory|profile|env-file))$/
  const head = [program, ...takeOptions(words, globalValue).flat()] as string[]
  if (words[0] === 'compose' || words[0] === 'container') {
    head.push(words.shift()!, ...without(takeOptions(words, globalValue)))
  }
  const verb = words.shift()
  if (verb === 'run') makesNewPlace(`${program} run`)
  const takesValue = /^(-[euw]|--(env|env-file|user|workdir|index|detach-keys))$/
  const options = takeOptions(words, takesValue)
  const container = words.shift()
  if (verb !== 'exec' || container === undefined) return undefined
  const pipes = head.some((word) => /(^|[/-])compose$/.test(word)) ? '-T' : '-i'
  const kept = without(options, '-t', '--tty', '-i', '--interactive', '-T', '--no-TTY')
  return { enter: [...head, verb, pipes, ...kept, container], rest: words }
}

/** Its options may stand anywhere before the `--`. */
function kubectl(program: string, words: string[]): Step | undefined {
  const takesValue = /^(-[cns]|--(?!stdin|tty|quiet|insecure).*)$/
  const take = (): string[] =>
    without(takeOptions(words, takesValue, 'leaves --'), '-t', '--tty', '-i', '--stdin')
  const [before, verb, between, pod, after] = [take(), words.shift(), take(), words.shift(), take()]
  if (verb === 'run' || verb === 'debug') makesNewPlace(`${program} ${verb}`)
  if (verb !== 'exec' || pod === undefined || pod === '--') return undefined
  const rest = words[0] === '--' ? words.slice(1) : words
  return { enter: [program, ...before, verb, '-i', ...between, pod, ...after, '--'], rest }
}

function srun(program: string, words: string[]): Step {
  const takesValue =
    /^(-[ABCDGJLMNSTWcdeimnopqrtwx]|--(?!(pty|overlap|unbuffered|label|interactive|exclusive|exact|oversubscribe|preserve-env|quiet|verbose|x11)$).*)$/
  const options = takeOptions(words, takesValue)
  if (!options.some(([name]) => name.startsWith('--jobid'))) makesNewPlace(program)
  // Every channel is a step of its own, on one node, and none may wait for a whole line.
  const needed = ['--overlap', '--unbuffered', '--nodes=1', '--ntasks=1']
  const replaced = ['--overlap', '-u', '--unbuffered', '-N', '--nodes', '-n', '--ntasks']
  const kept = without(options, '--pty', '--x11', '--interactive', '-l', '--label', ...replaced)
  return { enter: [program, ...kept, ...needed], rest: words }
}

function apptainer(program: string, words: string[]): Step | undefined {
  const takesValue =
    /^(-[BHSWos]|--(bind|home|scratch|workdir|overlay|shell|pwd|cwd|env|env-file|mount|network|hostname|app|security|fusemount))$/
  const [before, verb] = [without(takeOptions(words, takesValue)), words.shift()]
  const [options, image] = [without(takeOptions(words, takesValue), '-s', '--shell'), words.shift()]
  if ((verb !== 'exec' && verb !== 'shell') || image === undefined) return undefined
  return { enter: [program, ...before, 'exec', ...options, image], rest: words }
}

function makesNewPlace(program: string): never {
  throw new CommandLineError(
    'new-place-each-time',
    `\`${program}\` would start a new container or allocation for every channel: start one yourself, and enter it as in \`docker exec -i app\` or \`srun --jobid 42\`.`,
    { values: { program } },
  )
}

/** Takes the leading options off `words`, with `-it` as `-i` and `-t`. */
function takeOptions(words: string[], takesValue: RegExp, dashes?: 'leaves --'): Option[] {
  const options: Option[] = []
  while (/^-./.test(words[0] ?? '') && words[0] !== '--') {
    const word = words.shift()!
    const [name, attached] = word.startsWith('--') ? [word, ''] : [word.slice(0, 2), word.slice(2)]
    if (takesValue.test(name) && !name.includes('=')) {
      options.push([name, attached.replace(/^=/, '') || (words.shift() ?? '')])
    } else {
      options.push([name])
      if (attached) words.unshift(`-${attached}`)
    }
  }
  if (words[0] === '--' && !dashes) words.shift()
  return options
}

function without(options: Option[], ...names: string[]): string[] {
  return options.filter(([name]) => !names.includes(name.split('=')[0]!)).flat() as string[]
}

function partition(words: string[], pattern: RegExp): [string[], string[]] {
  return [words.filter((word) => pattern.test(word)), words.filter((word) => !pattern.test(word))]
}
