// Real dsh on a scratch hub: its own HOME, DSH_HOME, TMPDIR and ssh config, and a scripted model.
import { randomUUID } from 'node:crypto'
import { globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { CHECKOUT, findProgram, freePort, quote, run, tempFolder } from './basics.ts'
import type { Outcome, RunOptions, Running } from './basics.ts'
import { DshWeb } from './dsh-web.ts'
import { ScriptedModel, type Script } from './model.ts'
import { buildPackage, installPlugin } from './plugin.ts'

export const DSH_BIN = join(CHECKOUT, '.cache/dsh/node_modules/@deepseek-ai/dsh/lib/bin.js')
export const WORKSPACE_PATCH = join(CHECKOUT, 'patches/workspace-on-machine.patch.yml')

export interface DshOptions {
  /** `ssh <name>` reaches each of these. */
  machines?: { sshConfig: string }[]
  /** False gives stock dsh. */
  plugin?: boolean
  env?: Record<string, string>
}

export interface LaunchOptions {
  /** `host:/path`: sets FARHAND_WORKSPACE and adds the shipped patch. */
  workspace?: string
  /** The YAML of one more patch. */
  patch?: string
  env?: Record<string, string>
  cwd?: string
}

export async function createDsh(options: DshOptions = {}): Promise<TestDsh> {
  return new TestDsh(await ScriptedModel.start(), options)
}

export class TestDsh {
  readonly model: ScriptedModel
  readonly folder = tempFolder('hub')
  /** HOME; its `.ssh/config` is the only one that `ssh` reads. */
  readonly home = join(this.folder, 'home')
  readonly dshHome = join(this.home, '.dsh')
  /** The local folder that dsh starts in. */
  readonly cwd = join(this.folder, 'local')
  readonly tmp = join(this.folder, 'tmp')
  /** First on PATH. It holds `ssh` and `dsh`. */
  readonly bin = join(this.folder, 'bin')
  readonly env: Record<string, string>
  /** The PID of the dsh that was started last. */
  pid = 0

  readonly #plugin: boolean
  readonly #built = new Map<string, Promise<void>>()

  constructor(model: ScriptedModel, { machines = [], plugin = true, env }: DshOptions) {
    this.model = model
    this.#plugin = plugin
    for (const folder of [join(this.home, '.ssh'), this.dshHome, this.cwd, this.tmp, this.bin]) {
      mkdirSync(folder, { recursive: true })
    }
    const sshConfig = join(this.home, '.ssh/config')
    const aliases = machines.map((machine) => readFileSync(machine.sshConfig, 'utf8'))
    writeFileSync(sshConfig, [...aliases, this.#sshDefaults()].join('\n'))
    // ssh finds its config through the password database, not through HOME.
    this.#wrap('ssh', [findProgram('ssh')!, '-F', sshConfig])
    this.#wrap('dsh', [process.execPath, DSH_BIN])
    const pnpm = join(CHECKOUT, 'node_modules/.bin')
    this.env = {
      PATH: [this.bin, dirname(process.execPath), pnpm, process.env.PATH].join(delimiter),
      HOME: this.home,
      TMPDIR: this.tmp,
      DSH_HOME: this.dshHome,
      ...modelEnvironment(model),
      ...env,
    }
  }

  /** Runs a program on this hub, such as `['dsh', 'plugin', …]` or `['ssh', 'devbox', 'true']`. */
  run(argv: string[], options: RunOptions = {}): Running {
    return run(argv, { cwd: this.cwd, ...options, env: { ...this.env, ...options.env } })
  }

  /** Runs the freshly built `farhand` command. */
  async farhand(args: string[], options?: RunOptions): Promise<Outcome> {
    return this.run([process.execPath, await this.farhandBin(), ...args], options)
  }

  async farhandBin(): Promise<string> {
    const folder = join(this.folder, 'package')
    await this.#once('command', () => buildPackage(folder, ['command']))
    return join(folder, 'dist/farhand.js')
  }

  /** One headless run that must play the whole script. An assertion in the script fails it. */
  async headless(script: Script, options: LaunchOptions = {}): Promise<Outcome> {
    const prompt = `Task ${randomUUID()}`
    const played = this.model.on(prompt, script)
    return afterScript(played, await this.prompt(prompt, options))
  }

  /** One headless run, however it ends. */
  async prompt(prompt: string, options: LaunchOptions = {}): Promise<Outcome> {
    return (await this.#launch('headless', [prompt], options)).running
  }

  async web(options: LaunchOptions = {}): Promise<DshWeb> {
    const port = await freePort()
    const args = ['--port', String(port), '--no-open']
    const web = new DshWeb(port, this.model, () => this.#launch('web', args, options))
    await web.start()
    return web
  }

  async install(profile: 'headless' | 'web'): Promise<void> {
    await this.#once(profile, () => installPlugin(this.dshHome, profile))
  }

  /** Live processes that were started from this hub. Linux only. */
  processes(): { pid: number; command: string }[] {
    return readdirSync('/proc').flatMap((pid) => {
      try {
        if (!readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`=${this.home}\0`)) return []
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
        return [{ pid: Number(pid), command }]
      } catch {
        return [] // Not a process, or it ended meanwhile.
      }
    })
  }

  /** Sockets among the plugin's state, and temp files but for those that stock dsh leaves too. */
  leftoverFiles(): string[] {
    const state = globSync('farhand/**', { cwd: this.dshHome, withFileTypes: true })
    const sockets = state.filter((entry) => entry.isSocket()).map((entry) => entry.name)
    const temporary = readdirSync(this.tmp).filter((name) => !/^(dsh|node)-/.test(name))
    return [...sockets, ...temporary]
  }

  async #launch(profile: 'headless' | 'web', args: string[], options: LaunchOptions) {
    const { workspace, patch, cwd = this.cwd } = options
    if (this.#plugin) await this.install(profile)
    const env = { ...options.env }
    const argv = ['dsh', '--profile', profile]
    if (workspace !== undefined) {
      env.FARHAND_WORKSPACE = workspace
      argv.push('--patch', WORKSPACE_PATCH)
    }
    if (patch !== undefined) {
      const path = join(this.folder, `${randomUUID()}.patch.yml`)
      writeFileSync(path, patch)
      argv.push('--patch', path)
    }
    const running = this.run([...argv, ...args], { env, cwd })
    this.pid = running.pid
    const kill = () => process.kill(running.pid, 'SIGKILL')
    process.once('exit', kill)
    void running.finally(() => process.off('exit', kill))
    return { running }
  }

  #once(key: string, build: () => Promise<void>): Promise<void> {
    if (!this.#built.has(key)) this.#built.set(key, build())
    return this.#built.get(key)!
  }

  #wrap(name: string, argv: string[]): void {
    const script = `#!/bin/sh\nexec ${argv.map(quote).join(' ')} "$@"\n`
    writeFileSync(join(this.bin, name), script, { mode: 0o755 })
  }

  /** Keeps hosts with no alias away from the real user's keys and known hosts. */
  #sshDefaults(): string {
    return `Host *
  UserKnownHostsFile "${this.home}/.ssh/known_hosts"
  IdentityFile "${this.home}/.ssh/id_ed25519"
  IdentityAgent none
`
  }
}

/** Points every request that dsh makes at the scripted model. */
export function modelEnvironment(model: ScriptedModel): Record<string, string> {
  return {
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    DSH_TELEMETRY_DISABLED: '1',
  }
}

/** Given a dsh that has exited, throws if its script failed or was cut short. */
export async function afterScript(played: Promise<void>, outcome: Outcome): Promise<Outcome> {
  const finished = await Promise.race([played.then(() => true), new Promise(setImmediate)])
  if (finished === true) return outcome
  const status = outcome.code ?? outcome.signal
  throw new Error(`dsh ended (${status}) before the script did\n${outcome.stdout}${outcome.stderr}`)
}
