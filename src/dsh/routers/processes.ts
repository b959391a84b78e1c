/** `ctx.subprocess` and `ctx.sandbox` for remote sessions. */
import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@deepseek-ai/dsh-llm'
import type { ConfinedArgv, SandboxPolicy } from '@deepseek-ai/dsh-sandbox'
import type {
  SubprocessHandle,
  SubprocessSpawnSpec,
  SubprocessTerminalHandle,
  SubprocessTerminalSpawnSpec,
} from '@deepseek-ai/dsh-subprocess'
import { NoSandboxError } from '../../world/errors.ts'
import type { Policy } from '../../world/policy.ts'
import { spawnSearch } from '../../world/search/ripgrep.ts'
import type { Caller, Callers } from '../callers.ts'
import { intercept } from './intercept.ts'

/**
 * `confine` cannot wait for the machine, so it only tags the argv and `spawn` reads the tag.
 * No file can have this path: anywhere else the command fails instead of running unconfined.
 */
const CONFINE_TAG = '/dev/null/farhand-confine'

/** dsh's other variables name the hub's folders and ports. */
const PORTABLE_DSH_VARIABLES = new Set(['DSH_SHELL', 'DSH_SESSION_ID', 'DSH_PTY_SESSION_ID'])
const SHELL_TOOLS = new Set(['bash', 'pwsh'])
export const SEARCH_TOOLS = new Set(['grep', 'glob'])

export function routeProcesses(ctx: Context, callers: Callers): void {
  const route = (caller: Caller | undefined, provider: (caller: Caller) => object) =>
    caller && {
      provider: provider(caller),
      machineName: () => callers.hub.nameOf(caller.workspace.machineId),
    }
  intercept(ctx, 'subprocess', ([spec]) =>
    route(
      callers.current([(spec as { cwd?: string } | undefined)?.cwd]),
      (caller) => new RemoteSubprocess(caller),
    ),
  )
  intercept(ctx, 'sandbox', ([, policy]) =>
    route(
      callers.current([(policy as SandboxPolicy | undefined)?.workspaceRoot]),
      ({ workspace }) => ({
        confine: (
          argv: readonly string[],
          { mode, workspaceRoot }: SandboxPolicy,
        ): ConfinedArgv => ({
          ...workspace.world.sandboxHints(),
          argv: [CONFINE_TAG, mode, workspace.mirrored(workspaceRoot) ?? workspace.path, ...argv],
        }),
      }),
    ),
  )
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
    return this.#caller.workspace.world.processes.resolveExecutable(command, env, signal)
  }

  async terminalEnvironment(
    signal?: AbortSignal,
  ): Promise<{ platform: string; defaultShell: string }> {
    const { platform, shell } = await this.#caller.workspace.world.connect(signal)
    return { platform, defaultShell: shell }
  }

  spawn(given: SubprocessSpawnSpec): SubprocessHandle {
    const { workspace, tool } = this.#caller
    const { world } = workspace
    if ('control' in given.stdio && given.stdio.control !== undefined) {
      throw new Error(
        `dsh-farhand cannot give a process on ${world.machine.name} a control channel.`,
      )
    }
    const spec = { ...given, ...this.#translate(given) }
    const [program = '', ...args] = spec.argv
    if (tool && SEARCH_TOOLS.has(tool.name) && /(^|-)rg(\.exe)?$/.test(basename(program))) {
      return spawnSearch(world, args, spec)
    }
    const child = world.processes.spawn(spec)
    const done = child.done.catch(throwForDsh)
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

  async spawnTerminal(given: SubprocessTerminalSpawnSpec): Promise<SubprocessTerminalHandle> {
    const { world } = this.#caller.workspace
    return world.spawnTerminal({ ...given, ...this.#translate(given) }).catch(throwForDsh)
  }

  #translate(spec: SubprocessSpawnSpec | SubprocessTerminalSpawnSpec): {
    argv: string[]
    cwd: string
    env: Record<string, string>
    policy?: Policy
  } {
    const { workspace, tool } = this.#caller
    const tagged = spec.argv[0] === CONFINE_TAG
    const [, mode, root = workspace.path] = spec.argv
    const [program = '', ...args] = spec.argv.slice(tagged ? 3 : 0)
    // dsh has already joined the model's `workdir` to the anchor, by the hub's path rules.
    const shellCall = tool && SHELL_TOOLS.has(tool.name) ? tool.arguments : {}
    const { workdir } = shellCall as { workdir?: string }
    const env = Object.entries(spec.env ?? {}).flatMap(([name, value]) =>
      value === undefined || (name.startsWith('DSH_') && !PORTABLE_DSH_VARIABLES.has(name))
        ? []
        : [[name, workspace.mirrored(value) ?? value] as const],
    )
    return {
      argv: [tool?.name === 'lsp' ? programName(program) : program, ...args],
      cwd: workspace.resolve(workdir ?? spec.cwd),
      env: Object.fromEntries(env),
      ...(tagged && { policy: { mode: mode === 'workspace-write' ? mode : 'read-only', root } }),
    }
  }
}

function throwForDsh(error: unknown): never {
  throw error instanceof NoSandboxError
    ? new HarnessError(error.message, 'SANDBOX_UNAVAILABLE')
    : error
}

/** dsh looks a language server up once, on the hub; the machine has it elsewhere on its own PATH. */
function programName(hubPath: string): string {
  return basename(hubPath).replace(/\.(exe|cmd|bat)$/i, '')
}
