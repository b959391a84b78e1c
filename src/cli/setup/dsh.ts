import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { dshHome } from '../../machines/state.ts'
import { splitWords } from '../../ssh/command-line.ts'
import { UsageError } from '../command.ts'

const WINDOWS = process.platform === 'win32'

export const DSH_OPTION = { dsh: { type: 'string' } } as const

/** The user's dsh, as a program to run. */
export class DshProgram {
  /** How the user starts it, for the commands that we print. */
  readonly typed: string
  readonly #argv: string[]

  constructor(typed: string | undefined) {
    this.typed = typed?.trim() ?? 'dsh'
    if (this.typed === '') throw new UsageError('--dsh needs a command.')
    // On Windows, `dsh` is a batch file, which cannot be given just any text.
    const byName = typed !== undefined || (!WINDOWS && isOnPath('dsh'))
    this.#argv = (byName ? undefined : lastStartedDsh()) ?? splitWords(this.typed)
  }

  async start(args: string[], options: SpawnOptions): Promise<ChildProcess> {
    const [program = '', ...words] = [...this.#argv, ...args]
    const child =
      WINDOWS && !/\.exe$/i.test(program)
        ? spawn([program, ...words].map(forCmd).join(' '), { ...options, shell: true })
        : spawn(program, words, options)
    await once(child, 'spawn').catch(() => this.#notFound())
    return child
  }

  /** Turns this process into dsh, so that each signal reaches it once. Returns where it cannot. */
  become(args: string[], env: NodeJS.ProcessEnv): void {
    if (WINDOWS) return
    if (!isOnPath(this.#argv[0] ?? '')) this.#notFound()
    // A failed execve aborts Node, whereas env explains itself.
    process.execve?.('/usr/bin/env', ['env', ...this.#argv, ...args], env)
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
    const next = said.includes('pnpm not found') ? '\nGet it with `npm install -g pnpm`.' : ''
    throw new Error(`\`${this.typed} ${args.join(' ')}\` failed:\n${said}${next}`)
  }

  #notFound(): never {
    throw new Error(
      `Cannot run ${this.#argv[0]}: install dsh, or say how you start it, as in --dsh "npx @deepseek-ai/dsh".`,
    )
  }
}

/** Each time dsh starts, it links its own package here, however it was started. */
function lastStartedDsh(): string[] | undefined {
  const folder = join(dshHome(), 'profiles', 'node_modules', '@deepseek-ai', 'dsh')
  const manifest = join(folder, 'package.json')
  if (!existsSync(manifest)) return undefined
  const { bin } = JSON.parse(readFileSync(manifest, 'utf8')) as { bin: { dsh: string } }
  return [process.execPath, join(folder, bin.dsh)]
}

function isOnPath(program: string): boolean {
  if (program.includes('/')) return existsSync(program)
  const folders = (process.env['PATH'] ?? '').split(delimiter)
  return folders.some((folder) => existsSync(join(folder, program)))
}

function forCmd(word: string): string {
  if (/["%!\r\n]/.test(word)) {
    throw new Error(
      `cmd.exe would change ${JSON.stringify(word)}: leave out --dsh, or start dsh once first.`,
    )
  }
  return /^[\w@./:=-]+$/.test(word) ? word : `"${word}"`
}
