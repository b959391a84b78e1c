// What a person's own remote command means: it leads to another place, or only shapes a terminal.
import { baseName, isEnteringProgram, readStep, type Step } from './entering-programs.ts'
import { CommandLineError, splitWords } from './words.ts'

const SHELL = /^((ba|da|a|z|k|mk|c|tc|fi|xon)?sh|nu|pwsh|powershell|cmd)(\.exe)?$|^\$\{?SHELL\b/
const SHAPES_TERMINAL =
  /^(cd|export|echo|printf|clear|stty|umask|true|exit|test|\[|module|tmux|tmx2?|screen|byobu|zellij) |^(conda|mamba|micromamba) activate |^command -v |^(source|\.) \S*(activate|rc|profile|conda\.sh|setup\.\w*sh) /
/** The words between one `;`, `&&`, `||`, `|` or `&` and the next. */
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|>&|&>|[^;&|\n])+/g
const MAX_DEPTH = 8

/**
 * The `enter` that a pasted remote command or a RemoteCommand comes to, which is empty if it stays
 * at the login. Throws if that cannot be told.
 */
export function enterOf(line: string, depth = 0): string[] {
  const commands = (line.match(SIMPLE_COMMAND) ?? []).filter((text) => text.trim() !== '')
  const enters = commands.map((text) => enterOfWords(splitWords(text), depth))
  const at = enters.findIndex((enter) => enter.length > 0)
  const enter = enters[at]
  if (enter === undefined) return []

  const before = commands.slice(0, at).map((text) => text.trim())
  const leadsOnOnce = enters.findLastIndex((one) => one.length > 0) === at
  if (!leadsOnOnce || !before.every((text) => text.startsWith('cd '))) throw unclear(enter[0]!)
  // `docker compose` finds its project in the current folder.
  return at === 0 ? enter : ['sh', '-c', `${before.join(' && ')} && exec "$@"`, 'sh', ...enter]
}

/** The setting as a person types it: `docker exec -it app bash` will do. Other programs pass as they are. */
export function tidyEnter(words: readonly string[]): string[] {
  const { enter, rest } = readSteps(words)
  const isShell = SHELL.test(baseName(rest[0] ?? '')) && rest.slice(1).every(isShellFlag)
  return isShell ? enter : [...enter, ...rest]
}

function enterOfWords(words: string[], depth: number): string[] {
  const start = words.findIndex((word) => !/^(exec|env|\w+=.*)$/s.test(word))
  if (start < 0) return []
  const { enter, rest } = readSteps(words.slice(start))
  const [program = '', ...args] = rest
  // Nothing would expand these later, or set that variable.
  const expands = enter.some((word) => /[$`]/.test(word) && word !== 'exec "$@"')
  const sets = words.slice(0, start).some((word) => /^(?!TERM=|LANG=|LC_)\w+=/.test(word))
  if (depth > MAX_DEPTH || (enter.length > 0 && (expands || sets))) throw unclear(words[start]!)

  if (rest.length === 0) return enter
  if (SHELL.test(baseName(program))) {
    if (args.every(isShellFlag)) return enter
    const script = args.findIndex((word) => /^-[il]*c[il]*$/.test(word)) + 1
    if (script === 0 || script !== args.length - 1) throw unclear(program)
    return [...enter, ...enterOf(args[script]!, depth + 1)]
  }
  if (/^(exec|env)$/.test(program)) return [...enter, ...enterOfWords(rest, depth + 1)]
  // tmux may have been told to run anything.
  const inner = args.flatMap((word) => word.split(/\s/)).find(isEnteringProgram)
  const runsInner = inner !== undefined && !/^(cd|module|echo)$/.test(program)
  if (runsInner || !SHAPES_TERMINAL.test(`${[baseName(program), ...args].join(' ')} `)) {
    throw unclear(program)
  }
  return enter
}

/** One may follow another, as in `sudo docker exec`. */
function readSteps(words: readonly string[]): Step {
  const steps: Step = { enter: [], rest: [...words] }
  for (let step; (step = readStep(steps.rest)); steps.rest = step.rest) {
    steps.enter.push(...step.enter)
  }
  return steps
}

function isShellFlag(word: string): boolean {
  return /^(-[il]*|--login|--interactive|--norc|--noprofile|-NoLogo)$/i.test(word)
}

function unclear(program: string): CommandLineError {
  return new CommandLineError(
    'unclear-command',
    `Cannot tell where the remote command \`${program} …\` leads: add the machine with a command that leads there, as in --set enter="docker exec -i app", or with --set enter=none to work at the login itself.`,
    { values: { program } },
  )
}
