import type { Platform } from '../../link/platform.ts'
import type { Processes, RunResult } from '../processes.ts'
import { answerLikeRipgrep, type SearchOptions } from './answer.ts'
import { searchThroughSh } from './own-ripgrep.ts'
import { posixScanner } from './posix.ts'
import { powerShellScanner } from './powershell.ts'
import { Walker } from './walker.ts'

type Runner = Pick<Processes, 'run' | 'runScript'>

/** Chooses, for each search of one machine, between its ripgrep and its stock tools. */
export class Searcher {
  readonly #processes: Runner
  readonly #system: Platform
  readonly #walker: Walker
  #ripgrepIsRecent: boolean | undefined

  constructor(processes: Runner, system: Platform) {
    this.#processes = processes
    this.#system = system
    const scanner = system.hasSh ? posixScanner : powerShellScanner
    this.#walker = new Walker(scanner(processes, system.tools))
  }

  async search(
    rg: string | undefined,
    args: readonly string[],
    options: SearchOptions,
  ): Promise<RunResult> {
    const answer = rg === undefined ? undefined : await this.#withRipgrep(rg, args, options)
    if (answer?.stderr.length === 0) return answer
    // An older ripgrep rejects newer syntax, in ignore files too, and words other faults in its own way.
    const plainArgs = this.#system.paths.sep === '\\' ? withSlashes(args) : args
    return answerLikeRipgrep(this.#walker, plainArgs, options).catch((error: unknown) => {
      const rejected = /^(rg: )?(regex parse error|error parsing glob)/
      if (answer && rejected.test(answer.stderr.toString())) return answer
      throw error
    })
  }

  /** No answer means that it might differ from that of dsh's own ripgrep. */
  async #withRipgrep(
    rg: string,
    args: readonly string[],
    options: SearchOptions,
  ): Promise<RunResult | undefined> {
    if (!this.#system.hasSh) {
      // There is no sh to look for what an older one would misread.
      this.#ripgrepIsRecent ??= await this.#isRecent(rg, options)
      return this.#ripgrepIsRecent ? this.#processes.run([rg, ...args], options) : undefined
    }
    // ripgrep 13, which stable distributions ship, sorts each folder apart.
    if (args.includes('--sort=modified')) return undefined
    return searchThroughSh(this.#processes, rg, args, options)
  }

  async #isRecent(rg: string, options: SearchOptions): Promise<boolean> {
    const { stdout } = await this.#processes.run([rg, '--version'], options)
    options.signal.throwIfAborted()
    return Number(/\d+/.exec(stdout.toString())?.[0]) >= 15
  }
}

/** The path, which follows `--`, in the one form that globs and ignore rules know. */
function withSlashes(args: readonly string[]): string[] {
  return args.map((arg, index) => (args[index - 1] === '--' ? arg.replaceAll('\\', '/') : arg))
}
