import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { writePrivateFile } from '../../local-files.ts'
import { dshHome, farhandHome } from '../../machines/state.ts'
import { splitWords } from '../../ssh/words.ts'
import { UsageError } from '../command.ts'

const WINDOWS = process.platform === 'win32'
const PACKAGE = join('node_modules', '@deepseek-ai', 'dsh')

export const DSH_OPTION = { dsh: { type: 'string' } } as const

/** The user's dsh, as a program to run. */
export class DshProgram {
  /** How the user starts it, for the commands that we print. */
  readonly typed: string
  readonly #argv: string[]

  constructor(typed: string | undefined) {
    const onPath = findProgram('dsh')
    const command = typed ?? (onPath ? undefined : rememberedCommand())
    this.typed = command?.trim() ?? 'dsh'
    if (this.typed === '') throw new UsageError('--dsh needs a command.')
    this.#argv = command === undefined ? defaultArgv(onPath) : splitWords(this.typed)
  }

  /** So that later commands need no `--dsh`. */
  remember(): void {
    mkdirSync(farhandHome(), { recursive: true, mode: 0o700 })
    writePrivateFile(commandFile(), `${this.typed}\n`)
  }

  async start(args: string[], options: SpawnOptions): Promise<ChildProcess> {
    const [program, ...words] = [this.#program(), ...this.#argv.slice(1), ...args]
    const child =
      WINDOWS && !/\.exe$/i.test(program)
        ? spawn([program, ...words].map(forCmd).join(' '), { ...options, shell: true })
        : spawn(program, words, options)
    await once(child, 'spawn')
    return child
  }

  /** Turns this process into dsh, so that each signal reaches it once. Returns where it cannot. */
  become(args: string[], env: NodeJS.ProcessEnv): void {
    if (WINDOWS) return
    // A failed execve aborts Node, whereas env explains itself.
    process.execve?.('/usr/bin/env', ['env', this.#program(), ...this.#argv.slice(1), ...args], env)
  }

  /** Returns what it printed. If it fails, the error quotes that. */
  async run(args: string[]): Promise<string> {
    const child = await this.start(args, { stdio: ['ignore', 'pipe', 'pipe'] })
    const [stdout, stderr] = await Promise.all([
      ...[child.stdout, child.stderr].map((stream) => text(stream!)),
      once(child, 'close'),
    ])
    if (child.exitCode === 0) return stdout as string
    const said = `${stdout as string}${stderr as string}`.trim()
    const lacksPnpm = args[0] === 'plugin' && !findProgram('pnpm')
    const next = lacksPnpm ? '\npnpm is not on PATH. Get it with `npm install -g pnpm`.' : ''
    throw new Error(`\`${this.typed} ${args.join(' ')}\` failed:\n${said}${next}`)
  }

  async version(): Promise<string> {
    return (await this.run(['--version'])).trim()
  }

  #program(): string {
    const [name = ''] = this.#argv
    const found = findProgram(name)
    if (found !== undefined) return found
    throw new Error(
      `Cannot run ${name}: install dsh, or say how you start it, as in --dsh "npx @deepseek-ai/dsh".`,
    )
  }
}

function defaultArgv(onPath: string | undefined): string[] {
  // Up to 0.1.5, dsh links its own package here each time that it starts.
  if (onPath === undefined) return scriptIn(join(dshHome(), 'profiles', PACKAGE)) ?? ['dsh']
  // On Windows, npm's `dsh` is a batch file, which cannot be given just any text.
  return (WINDOWS ? scriptIn(join(dirname(onPath), PACKAGE)) : undefined) ?? [onPath]
}

function scriptIn(folder: string): string[] | undefined {
  const manifest = join(folder, 'package.json')
  if (!existsSync(manifest)) return undefined
  const { bin } = JSON.parse(readFileSync(manifest, 'utf8')) as { bin: { dsh: string } }
  return [process.execPath, join(folder, bin.dsh)]
}

function commandFile(): string {
  return join(farhandHome(), 'dsh-command')
}

function rememberedCommand(): string | undefined {
  return existsSync(commandFile()) ? readFileSync(commandFile(), 'utf8') : undefined
}

/** Looked for here, since cmd.exe reports a missing program as it would any failure. */
function findProgram(name: string): string | undefined {
  const folders = basename(name) === name ? (process.env['PATH'] ?? '').split(delimiter) : ['']
  const endings = WINDOWS && !/\.(exe|cmd|bat)$/i.test(name) ? ['.exe', '.cmd', '.bat'] : ['']
  return folders
    .flatMap((folder) => endings.map((ending) => (folder ? join(folder, name) : name) + ending))
    .find((path) => existsSync(path))
}

function forCmd(word: string): string {
  if (/["%!\r\n]/.test(word)) {
    throw new Error(
      `cmd.exe would change ${JSON.stringify(word)}. Reword it, or install dsh with \`npm install -g\`.`,
    )
  }
  return /^[\w@./:=-]+$/.test(word) ? word : `"${word}"`
}
