/** dsh's `FileSystem` over a machine's files. */
import { pathToFileURL } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import {
  FsError,
  type FileSystem,
  type FsDirEntry,
  type FsEditOutcome,
  type FsEditRequest,
  type FsInfo,
  type FsPathInfo,
  type FsTarget,
  type FsVersion,
  type FsWriteIntent,
  type FsWriteOutcome,
} from '@deepseek-ai/dsh-fs'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import { FileError } from '../../world/errors.ts'
import type { FileRef, Files } from '../../world/files.ts'
import { WrongGuess } from '../../world/files/writer.ts'
import type { Policy } from '../../world/policy.ts'
import type { Caller, Callers } from '../callers.ts'
import { relativeWithin } from '../workspace.ts'
import { fenceOn } from './fence.ts'
import { streamWithFsErrors, withFsErrors, withoutHubPath } from './fs-errors.ts'
import type { PathFinder, ResolveOptions } from './find-path.ts'
import { purposeOf } from './purpose.ts'
import { locate, retarget, targetOf, type Located } from './targets.ts'

interface Call {
  ctx: Context
  callers: Callers
  /** Missing only for a call that carries one of our targets. */
  caller: Caller | undefined
  stock: FileSystem
  /** Of the plugin that calls. */
  config?: unknown
  finder: PathFinder
}

/** Serves one call. */
export class RemoteFileSystem {
  protected readonly call: Call

  constructor(call: Call) {
    this.call = call
  }

  resolve(path: string, options?: ResolveOptions): Promise<FsTarget> {
    const { finder, stock } = this.call
    const purpose = purposeOf(this.call.caller?.tool, this.call.config)
    return withFsErrors(() => finder.resolve(this.#caller(), stock, path, options, purpose))
  }

  lstat(
    path: string,
    options?: ResolveOptions,
    signal?: AbortSignal,
  ): Promise<FsPathInfo | undefined> {
    return withFsErrors(async () => {
      const { workspace } = this.#caller()
      const { finder, stock } = this.call
      const remotePath = await finder.remotePath(workspace, stock, path, options)
      return (await workspace.world.files.lstat(remotePath, signal)) as FsPathInfo | undefined
    })
  }

  processPath(target: FsTarget): string {
    const where = this.#where(target)
    return where.on === 'machine' ? where.ref.realPath : target.displayPath
  }

  fileUrl(target: FsTarget): string {
    const path = this.processPath(target)
    return pathToFileURL(path, { windows: !path.startsWith('/') }).href
  }

  contains(parent: FsTarget, child: FsTarget): boolean {
    const [outer, inner] = [locate(parent), locate(child)]
    if (outer?.on !== 'machine' || inner?.on !== 'machine') return false
    const relative = relativeWithin(outer.ref.realPath, inner.ref.realPath)
    return outer.machineId === inner.machineId && relative !== undefined
  }

  async stat(target: FsTarget, signal?: AbortSignal): Promise<FsInfo | undefined> {
    const where = this.#where(target)
    if (where.on === 'nowhere') return undefined
    if (where.on === 'machine' && 'remembered' in where) return where.remembered
    return this.reading(
      target,
      (files, ref) => files.stat(ref, signal) as Promise<FsInfo | undefined>,
      (stock, lent) => stock.stat(lent, signal),
    )
  }

  readText(target: FsTarget, signal?: AbortSignal): Promise<string> {
    return this.reading(
      target,
      (files, ref) => files.readText(ref, signal),
      (stock, lent) => stock.readText(lent, signal),
    )
  }

  streamText(target: FsTarget, signal?: AbortSignal): Promise<AsyncIterable<string>> {
    return this.reading(
      target,
      async (files, ref) => streamWithFsErrors(files.streamText(ref, signal)),
      (stock, lent) => stock.streamText(lent, signal),
    )
  }

  readBytes(
    target: FsTarget,
    signal: AbortSignal | undefined,
    maxBytes: number,
  ): Promise<Uint8Array> {
    return this.reading<Uint8Array>(
      target,
      (files, ref) => files.readBytes(ref, signal, maxBytes),
      (stock, lent) => stock.readBytes(lent, signal, maxBytes),
    )
  }

  listDir(target: FsTarget, signal?: AbortSignal): Promise<FsDirEntry[]> {
    const { caller } = this.call
    return this.reading(
      target,
      async (files, ref, machineId) => {
        const entries = caller?.skills?.listing?.(ref.path) ?? (await files.listDir(ref, signal))
        return entries.flatMap(({ ref: child, ...entry }) => {
          // The skill loader resolves what is displayed, and only a mirrored path leads back here.
          const shown = caller?.skills ? caller.workspace.mirror(child.path) : child.path
          if (shown === undefined) return []
          return {
            ...entry,
            target: targetOf({ on: 'machine', machineId, ref: child }, shown),
          } as FsDirEntry
        })
      },
      async (stock, lent) =>
        (await stock.listDir(lent, signal)).map((entry) => ({
          ...entry,
          target: targetOf({ on: 'hub', target: entry.target }, entry.target.displayPath),
        })),
    )
  }

  writeText(
    target: FsTarget,
    content: string,
    intent?: FsWriteIntent,
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<FsWriteOutcome> {
    const { ctx, caller } = this.call
    return this.writing(target, policy, async (files, ref, fence) => {
      try {
        return await files.writeText(ref, content, intent, fence, signal)
      } catch (error) {
        if (!(error instanceof WrongGuess)) throw error
        // dsh knows what the session has read by real paths, so it must decide again.
        retarget(target, error.ref)
        const anew = await ctx.waterfall('fs/write-intent', target, caller?.tool, () => undefined)
        return files.writeText(error.ref, content, anew, fence, signal)
      }
    }) as Promise<FsWriteOutcome>
  }

  editText(
    target: FsTarget,
    edit: FsEditRequest,
    expected?: { version: FsVersion },
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<FsEditOutcome> {
    return this.writing(target, policy, (files, ref, fence) =>
      files.editText(ref, edit, expected, fence, signal),
    ) as Promise<FsEditOutcome>
  }

  #caller(): Caller {
    if (!this.call.caller) throw new Error('no remote session is calling')
    return this.call.caller
  }

  #where(target: FsTarget): Located {
    const where = locate(target)
    if (where) return where
    const name = this.call.callers.hub.nameOf(this.#caller().workspace.machineId)
    throw new FsError(
      `cannot use a file of the hub in a session on ${name}`,
      'FS_PERMISSION_DENIED',
    )
  }

  protected reading<T>(
    target: FsTarget,
    onMachine: (files: Files, ref: FileRef, machineId: string) => Promise<T>,
    onHub: (stock: FileSystem, lent: FsTarget) => Promise<T>,
  ): Promise<T> {
    return withFsErrors(() => {
      const where = this.#where(target)
      if (where.on === 'hub')
        return withoutHubPath(target.displayPath, onHub(this.call.stock, where.target))
      if (where.on === 'nowhere')
        throw new FsError(`cannot read "${target.displayPath}": not found`, 'FS_NOT_FOUND')
      return onMachine(this.call.callers.hub.worldOf(where).files, where.ref, where.machineId)
    })
  }

  protected writing(
    target: FsTarget,
    given: SandboxExecutionPolicy | undefined,
    write: (files: Files, ref: FileRef, fence: Policy) => Promise<unknown>,
  ): Promise<unknown> {
    const { ctx, callers, caller, stock } = this.call
    return withFsErrors(() => {
      const where = this.#where(target)
      if (where.on !== 'machine') {
        throw new FsError(
          `cannot write "${target.displayPath}": the user's own files are read-only here`,
          'FS_PERMISSION_DENIED',
        )
      }
      // A preset's own provider may pass no policy; the session's mode holds all the same.
      const policy =
        given ??
        ctx.get('sandboxPolicy')?.resolve(caller?.agent && { session: caller.agent.session })
      const fence = fenceOn(where.machineId, policy)
      return write(callers.hub.worldOf(where).files, where.ref, fence).catch((error: unknown) => {
        // Such a provider's tools know no sandbox, and trip over its error code.
        const denied = error instanceof FileError && error.code === 'FS_SANDBOX_DENIED'
        const foreign = denied && stock.sandboxMode === undefined
        throw foreign ? new FsError(error.message, 'FS_PERMISSION_DENIED') : error
      })
    })
  }
}
