/** `ctx.subprocess` and `ctx.sandbox` for remote sessions. */
import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@deepseek-ai/dsh-llm'
import type { ConfinedArgv, SandboxPolicy, SandboxProvider } from '@deepseek-ai/dsh-sandbox'
import * as subprocess from '@deepseek-ai/dsh-subprocess'
import type {
  SubprocessHandle,
  SubprocessSpawnSpec,
  SubprocessTerminalHandle,
  SubprocessTerminalSpawnSpec,
} from '@deepseek-ai/dsh-subprocess'
import { NoSandboxError, ProgramNotFoundError } from '../../world/errors.ts'
import type { Policy } from '../../world/policy.ts'
import { spawnSearch } from '../../world/search/ripgrep.ts'
import type { Caller, Callers } from '../callers.ts'
import { readOnly, startsScript } from '../later/scripts.ts'
import { fenceOn } from './fence.ts'
import { eventOnMachine, followHooks } from './hooks.ts'
import { intercept, type Route } from './intercept.ts'
import { outcomeFor } from './outcomes.ts'

/**
 * `confine` cannot wait for the machine, so it only tags the argv and `spawn` reads the tag.
 * No file can have this path: anywhere else the command fails instead of running unconfined.
 */
const CONFINE_TAG = '/dev/null/farhand-confine'

/** dsh's other variables name the hub's folders and ports. */
const PORTABLE_DSH_VARIABLES = new Set(['DSH_SHELL', 'DSH_SESSION_ID', 'DSH_PTY_SESSION_ID'])
const SHELL_TOOLS = new Set(['bash', 'pwsh'])
export const SEARCH_TOOLS = new Set(['grep', 'glob'])
const PACKAGED_RIPGREP = /(^|-)rg(\.exe)?$/
/**
 * A later dsh lists a turn's changed files by running git over folders on the hub's disk, so on a
 * machine it may start nothing. It looks git up once, for local sessions too.
 */
const CHANGE_RECORDER = 'workspace-changes'

interface ShellArguments {
  command?: string
  workdir?: string
  run_in_background?: boolean
}

export function routeProcesses(ctx: Context, callers: Callers): void {
  followHooks(ctx, callers)
  const route = ({ workspace }: Caller, provider: object): Route => ({
    provider,
    machineName: () => callers.hub.nameOf(workspace.machineId),
  })

  intercept<object>(ctx, 'subprocess', ([subject], stock, plugin) => {
    const caller = callers.current([(subject as { cwd?: string } | undefined)?.cwd])
    if (!caller) return undefined
    if (startsScript(callers, subject)) return route(caller, stock)
    if (plugin === CHANGE_RECORDER) return route(caller, subject === 'git' ? stock : {})
    return route(caller, new RemoteSubprocess(caller))
  })
  intercept<SandboxProvider>(ctx, 'sandbox', ([subject, policy], stock) => {
    const caller = callers.current([(policy as SandboxPolicy | undefined)?.workspaceRoot])
    if (!caller) return undefined
    return route(caller, startsScript(callers, subject) ? readOnly(stock) : remoteSandbox(caller))
  })
}

function remoteSandbox({ workspace }: Caller): Pick<SandboxProvider, 'confine'> {
  return {
    confine(argv, policy): ConfinedArgv {
      // A call that names no session, as a hook's, carries the folder that dsh was started in.
      const isOwn = workspace.mirrored(policy.workspaceRoot) !== undefined
      const own = isOwn ? policy : { ...policy, workspaceRoot: workspace.anchor }
      const tag = JSON.stringify(fenceOn(workspace.machineId, own))
      return { ...workspace.world.sandboxHints(), argv: [CONFINE_TAG, tag, ...argv] }
    },
  }
}

/** Serves one call. Its methods are those of dsh's `SubprocessRuntime`, later versions' included. */
class RemoteSubprocess {
  readonly #caller: Caller

  constructor(caller: Caller) {
    this.#caller = caller
  }

  async resolveExecutable(
    command: string,
    env?: Readonly<Record<string, string>>,
    signal?: AbortSignal,
  ): Promise<string> {
    const { processes } = this.#caller.workspace.world
    return processes.resolveExecutable(command, env, signal).catch(throwForDsh)
  }

  async terminalEnvironment(
    signal?: AbortSignal,
  ): Promise<{ platform: string; defaultShell: string }> {
    const { system, shell } = await this.#caller.workspace.world.connect(signal)
    return { platform: system.name, defaultShell: shell }
  }

  spawn(given: SubprocessSpawnSpec): SubprocessHandle {
    const { workspace, tool, agent } = this.#caller
    const { world } = workspace
    if ('control' in given.stdio && given.stdio.control !== undefined) {
      throw new Error(
        `dsh-farhand cannot give a process on ${world.machine.name} a control channel.`,
      )
    }
    const spec = { ...given, ...this.#translate(given) }
    const { stdin } = given.stdio
    if (typeof stdin === 'object') {
      spec.stdio = { ...given.stdio, stdin: { data: eventOnMachine(stdin.data, workspace) } }
    }
    const [program = '', ...args] = spec.argv
    if (tool && SEARCH_TOOLS.has(tool.name) && PACKAGED_RIPGREP.test(basename(program))) {
      return spawnSearch(world, args, spec)
    }
    const { command = spec.argv.join(' '), run_in_background: inBackground } = shellArguments(tool)
    const outputAtEnd = SHELL_TOOLS.has(tool?.name ?? '') && !inBackground
    const child = world.processes.spawn({ ...spec, outputAtEnd })
    const done = outcomeFor(child, { agent, command }).catch(throwForDsh)
    // Like dsh's own handles, this one may be dropped unawaited.
    done.catch(() => undefined)
    return {
      get pid() {
        return child.pid
      },
      stdin: child.stdin,
      stdout: child.stdout,
      stderr: child.stderr,
      collected: child.collected,
      done,
      terminate: () => child.terminate(),
      waitForExit: (signal) => child.waitForExit(signal),
    }
  }

  async spawnTerminal(
    given: SubprocessTerminalSpawnSpec & { terminalType?: string },
  ): Promise<SubprocessTerminalHandle> {
    const spec = { ...given, ...this.#translate(given) }
    if (given.terminalType !== undefined) spec.env.TERM = given.terminalType
    const terminal = await this.#caller.workspace.world.spawnTerminal(spec).catch(throwForDsh)
    // dsh closes a forgotten terminal only when it is known to be idle.
    return Object.assign(terminal, {
      inspectActivity: async () => ({ state: 'unknown', revision: 0 }),
    })
  }

  #translate(spec: SubprocessSpawnSpec | SubprocessTerminalSpawnSpec): {
    argv: string[]
    cwd: string
    env: Record<string, string>
    policy?: Policy
  } {
    const { workspace, tool } = this.#caller
    const tagged = spec.argv[0] === CONFINE_TAG
    const [program = '', ...args] = spec.argv.slice(tagged ? 2 : 0)
    // dsh has already joined the model's `workdir` to the anchor, by the hub's path rules.
    const { workdir } = shellArguments(tool)
    const env = Object.entries(spec.env ?? {}).flatMap(([name, value]) =>
      value === undefined || (name.startsWith('DSH_') && !PORTABLE_DSH_VARIABLES.has(name))
        ? []
        : [[name, workspace.mirrored(value) ?? value] as const],
    )
    return {
      argv: [programOnMachine(program, tool), ...args],
      cwd: workspace.resolve(workdir ?? spec.cwd),
      env: Object.fromEntries(env),
      ...(tagged && { policy: JSON.parse(spec.argv[1] ?? '') as Policy }),
    }
  }
}

function shellArguments(tool: Caller['tool']): ShellArguments {
  return tool && SHELL_TOOLS.has(tool.name) ? (tool.arguments as ShellArguments) : {}
}

function throwForDsh(error: unknown): never {
  // Only a later dsh exports this class, so it cannot be imported by name.
  const { SubprocessExecutableNotFoundError: NotFound = Error } = subprocess as {
    SubprocessExecutableNotFoundError?: ErrorConstructor
  }
  if (error instanceof ProgramNotFoundError) throw new NotFound(error.message)
  throw error instanceof NoSandboxError
    ? new HarnessError(error.message, 'SANDBOX_UNAVAILABLE')
    : error
}

/** dsh finds language servers and its own ripgrep on the hub; the machine has them on its own PATH. */
function programOnMachine(program: string, tool: Caller['tool']): string {
  const name = basename(program)
  if (tool?.name === 'lsp') return name.replace(/\.(exe|cmd|bat)$/i, '')
  return !tool && PACKAGED_RIPGREP.test(name) ? 'rg' : program
}
