/** Decides whose file a path in a remote session names. The model's paths all name the machine's. */
import { homedir } from 'node:os'
import * as hubPaths from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { FsError, type FileSystem, type FsInfo, type FsTarget } from '@deepseek-ai/dsh-fs'
import type {} from '@deepseek-ai/dsh-skill'
import { pathOn } from '../../link/facts.ts'
import type { Caller } from '../callers.ts'
import { INSTRUCTION_FILES, ROOT_MARKER } from '../session/probed-names.ts'
import { relativeWithin, type Workspace } from '../workspace.ts'
import { withoutHubPath } from './fs-errors.ts'
import type { Purpose } from './purpose.ts'
import { waitingSpillAt } from './spills.ts'
import { targetOf, type Located } from './targets.ts'

export interface ResolveOptions {
  cwd?: string
  signal?: AbortSignal
}

/** Where the model finds the files of the user's own skills, whose hub paths it is not shown. */
export const LENT_SKILLS = '/dsh-user-skills'

export class PathFinder {
  readonly #ctx: Context
  readonly #markers = new Map<string, Located>()

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  async remotePath(
    workspace: Workspace,
    stock: FileSystem,
    path: string,
    { cwd, signal }: ResolveOptions = {},
  ): Promise<string> {
    if (path.trim() === '')
      throw new FsError('file_path must be a non-empty string', 'FS_NOT_FOUND')
    // Only a later dsh takes `~` for the home folder; to the others it is a name like any
    // (packages/fs/fs-local/src/index.ts at 53f68a03).
    if (/^~($|\/)/.test(path) && (await stock.resolve('~')).displayPath === homedir())
      return pathOn(await workspace.world.connect(signal), path)
    return workspace.resolve(path, cwd)
  }

  async resolve(
    caller: Caller,
    stock: FileSystem,
    path: string,
    options: ResolveOptions = {},
    purpose: Purpose = {},
  ): Promise<FsTarget> {
    const { workspace, tool } = caller
    const { cwd, signal } = options
    if (signal?.aborted) throw new FsError('resolve aborted', 'FS_ABORTED')
    const lend = async (hubPath: string, shown: string): Promise<FsTarget> => {
      const target = await withoutHubPath(shown, stock.resolve(hubPath, signal && { signal }))
      return targetOf({ on: 'hub', target: { ...target, displayPath: shown } }, shown)
    }

    if (!tool && cwd === undefined && hubPaths.isAbsolute(path)) {
      const mirrored = workspace.mirrored(path)
      const name = hubPaths.basename(path)
      if (mirrored !== undefined) {
        const routine =
          caller.skills !== undefined || name === ROOT_MARKER || INSTRUCTION_FILES.includes(name)
        if (routine && caller.agent) return this.#probe(workspace, mirrored, signal)
      } else {
        if (name === 'AGENTS.md' || (caller.skills && name !== ROOT_MARKER)) return lend(path, path)
        // With no marker on the machine, dsh climbs on through the anchor's parents on the hub.
        const climbed = relativeWithin(hubPaths.dirname(path), workspace.anchor) !== undefined
        if (climbed) return targetOf({ on: 'nowhere' }, path)
      }
    }

    const hubFile = waitingSpillAt(path) ?? (await this.#lentSkillFile(caller, path))
    if (hubFile !== undefined) return lend(hubFile, path)

    const remotePath = await this.remotePath(workspace, stock, path, options)
    const ref = await workspace.world.files.resolve(remotePath, { ...purpose, signal })
    return targetOf({ on: 'machine', machineId: workspace.machineId, ref }, ref.path)
  }

  /**
   * dsh looks for instructions a dozen times in a row, so on a dead link each look fails at once.
   * But the project root stays where it was: after a failed look for the marker, rc.8 would withdraw
   * the project's instructions, and a later dsh would end the turn.
   */
  async #probe(
    workspace: Workspace,
    path: string,
    signal: AbortSignal | undefined,
  ): Promise<FsTarget> {
    const { machineId, world } = workspace
    const isMarker = workspace.rules.basename(path) === ROOT_MARKER
    const key = `${machineId}:${path}`
    try {
      if (world.link.state !== 'connected')
        throw new Error(`${world.machine.name} is not connected`)
      const ref = await world.files.resolve(path, signal && { signal })
      const where = { on: 'machine', machineId, ref } as const
      if (!isMarker) return targetOf(where, path)
      const seen = {
        ...where,
        remembered: (await world.files.stat(ref, signal)) as FsInfo | undefined,
      }
      this.#markers.set(key, seen)
      return targetOf(seen, path)
    } catch (error) {
      const seen = this.#markers.get(key)
      if (!seen) throw error
      return targetOf(seen, path)
    }
  }

  /** The hub file behind `/dsh-user-skills/<skill>/<file>`. */
  async #lentSkillFile({ workspace, agent }: Caller, path: string): Promise<string | undefined> {
    if (!path.startsWith(`${LENT_SKILLS}/`)) return undefined
    const [name, ...file] =
      relativeWithin(LENT_SKILLS, path.replaceAll('\\', '/'))?.split('/') ?? []
    const skills = await this.#ctx.get('skills')?.list({ cwd: workspace.anchor, scope: agent })
    const base = skills?.find((skill) => skill.name === name)?.resourceBase
    if (base?.kind !== 'directory' || workspace.mirrored(base.path) !== undefined) return undefined
    return hubPaths.join(base.path, ...file)
  }
}
