/** The user's real dsh, started with the built-in model. Its session goes to a folder that is removed. */
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { MARK, SELFTEST_SERVICE, type Call, type Report } from '../../dsh/selftest/protocol.ts'
import { removePath } from '../../local-files.ts'
import type { DshProgram } from './dsh.ts'
import { workspacePatch } from './installed.ts'
import { manifestOf } from './profile.ts'

/** dsh may be waiting for a password, or for npx to fetch it. */
const PATIENCE_MS = 180_000
const EXIT_MS = 20_000
const MAX_STDERR_LENGTH = 4000
/** What Node prints around an error's message: its source, its stack and its causes. */
const TRACE = /^(\s*$|file:|\t|\s+(at\b|\[cause\]|\}))/

/** What each of dsh's apps needs on its command line. */
const APP_ARGS: Record<string, string[]> = {
  '@deepseek-ai/dsh-headless': ['Self-test'],
  '@deepseek-ai/dsh-web-app': ['--no-open'],
}

export interface TrialOptions {
  profile: string
  /** `machine:path`. Without it, dsh is only booted. */
  workspace?: string
  signal?: AbortSignal
}

export async function withTrial<T>(
  dsh: DshProgram,
  { profile, workspace, signal }: TrialOptions,
  work: (trial: Trial) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'farhand-trial-'))
  try {
    const patch = join(folder, 'trial.patch.yml')
    writeFileSync(patch, JSON.stringify(trialRows(folder, workspace !== undefined)))
    const patches = workspace === undefined ? [patch] : [workspacePatch(), patch]
    const bundles = manifestOf(profile)?.dsh?.profile?.bundles ?? []
    const args = ['--profile', profile, ...patches.flatMap((file) => ['--patch', file])]
    const child = await dsh.start([...args, ...bundles.flatMap((name) => APP_ARGS[name] ?? [])], {
      env: {
        ...process.env,
        FARHAND_WORKSPACE: workspace,
        DSH_TELEMETRY_DISABLED: '1',
        DSH_TOOLS_MODE: undefined,
      },
    })
    const trial = new Trial(child, signal)
    return await work(trial).finally(() => trial.end())
  } finally {
    removePath(folder)
  }
}

/** dsh passes over the rows that a profile lacks. */
function trialRows(folder: string, onMachine: boolean): object[] {
  // Without the built-in model the task must not start, or it would go to the real one.
  const awaited = ['headlessStartup', SELFTEST_SERVICE, ...(onMachine ? ['farhandWorkspace'] : [])]
  return [
    { insert: [{ id: 'farhand-selftest', name: 'dsh-farhand/selftest' }] },
    { id: 'headless-runner', inject: awaited },
    { id: 'farhand-world', disabled: !onMachine },
    { id: 'session-persistence-jsonl', config: { root: join(folder, 'sessions') } },
    { id: 'storage-json', config: { root: join(folder, 'storages') } },
    // The user's own `dsh web` may be running.
    { id: 'webserver', config: { host: '127.0.0.1', port: 0 } },
  ]
}

export class Trial {
  readonly #child: ChildProcess
  readonly #signal: AbortSignal | undefined
  readonly #closed: Promise<unknown>
  readonly #reports: Report[] = []
  #stderr = ''
  #onReport = (): void => {}

  constructor(child: ChildProcess, signal: AbortSignal | undefined) {
    this.#child = child
    this.#signal = signal
    this.#closed = once(child, 'close')
    // A dsh that has gone is reported by `next`.
    child.stdin?.on('error', () => undefined)
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(0, MAX_STDERR_LENGTH)
    })
    createInterface({ input: child.stdout! }).on('line', (line) => {
      if (!line.startsWith(MARK)) return
      this.#reports.push(JSON.parse(line.slice(MARK.length)) as Report)
      this.#onReport()
    })
  }

  /** Resolves once the plugin has loaded. */
  async booted(): Promise<void> {
    if ((await this.next('booted')).loaded) return
    // A later dsh names the rows that failed only after it has booted.
    await this.end()
    throw this.#failure('dsh did not load the plugin')
  }

  /** Resolves to the tool's result. */
  async call(call: Call): Promise<string> {
    this.#child.stdin?.write(`${JSON.stringify(call)}\n`)
    return (await this.next('asked')).result
  }

  async next<Kind extends Report['kind']>(kind: Kind): Promise<Extract<Report, { kind: Kind }>> {
    const limits = [AbortSignal.timeout(PATIENCE_MS), ...(this.#signal ? [this.#signal] : [])]
    const limit = AbortSignal.any(limits)
    for (let ended = false; ;) {
      this.#signal?.throwIfAborted()
      const index = this.#reports.findIndex((report) => report.kind === kind)
      if (index >= 0) return this.#reports.splice(index, 1)[0] as Extract<Report, { kind: Kind }>
      if (ended) throw this.#failure('dsh stopped')
      if (limit.aborted) throw this.#failure('dsh was silent for 3 minutes')
      ended = await new Promise<boolean>((resolve) => {
        this.#onReport = limit.onabort = () => resolve(false)
        void this.#closed.then(() => resolve(true))
      })
    }
  }

  async end(): Promise<void> {
    this.#child.stdin?.end()
    const overdue = setTimeout(() => this.#child.kill('SIGKILL'), EXIT_MS)
    await this.#closed.finally(() => clearTimeout(overdue))
  }

  #failure(what: string): Error {
    const said = this.#stderr.split('\n').filter((line) => !TRACE.test(line))
    return new Error(said.length > 0 ? `${what}:\n${said.join('\n')}` : `${what}.`)
  }
}
