/**
 * The methods that later versions add to `ctx.fs`.
 *
 * dsh: packages/fs/fs/src/index.ts at 0808eb82, packages/fs/fs-local/src/index.ts at 53f68a03
 */
import { join } from 'node:path'
import {
  FsError,
  type FsEditOutcome,
  type FsTarget,
  type FsVersion,
  type FsWriteIntent,
} from '@deepseek-ai/dsh-fs'
import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import { dshHome } from '../../machines/state.ts'
import type { Move } from '../../world/files/changes.ts'
import { RemoteFileSystem } from '../routers/remote-file-system.ts'
import { lendFile } from '../routers/spills.ts'
import { relativeWithin } from '../workspace.ts'
import { patching } from './patches.ts'
import { inScriptRuntime } from './scripts.ts'

export class LaterFileSystem extends RemoteFileSystem {
  /** dsh tells the model of an attached file by this path (packages/llm/llm/src/index.ts at 014d02b9). */
  processPathFromHostPath(hubPath: string): string | undefined {
    const { callers, caller } = this.call
    if (inScriptRuntime(callers)) return hubPath
    const isAttached = relativeWithin(join(dshHome(), 'attachments'), hubPath) !== undefined
    return caller && isAttached ? lendFile(caller.workspace, hubPath) : undefined
  }

  readByteRange(
    target: FsTarget,
    range: { offset: number; length: number },
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    return this.reading<Uint8Array>(
      target,
      (files, ref) => files.readByteRange(ref, range, signal),
      (stock, lent) => (stock as unknown as LaterFileSystem).readByteRange(lent, range, signal),
    )
  }

  writeBytes(
    target: FsTarget,
    data: Uint8Array,
    intent?: FsWriteIntent,
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<unknown> {
    return this.writing(target, policy, (files, ref, fence) =>
      files.writeBytes(ref, data, intent, fence, signal),
    )
  }

  patchText(
    target: FsTarget,
    hunks: readonly unknown[],
    expected?: { version: FsVersion },
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<FsEditOutcome> {
    return this.writing(target, policy, async (files, ref, fence) =>
      files.patchText(ref, await patching(ref.path, hunks), expected, fence, signal),
    ) as Promise<FsEditOutcome>
  }

  deleteFile(
    target: FsTarget,
    expected?: { version: FsVersion },
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<unknown> {
    return this.writing(target, policy, (files, ref, fence) =>
      files.deleteFile(ref, expected, fence, signal),
    )
  }

  moveFile(
    source: FsTarget,
    destination: FsTarget,
    { hunks = [], ...guards }: Omit<Move, 'rewrite'> & { hunks?: readonly unknown[] } = {},
    signal?: AbortSignal,
    policy?: SandboxExecutionPolicy,
  ): Promise<unknown> {
    return this.writing(source, policy, (files, from, fence) =>
      this.writing(destination, policy, async (sameFiles, to) => {
        if (sameFiles !== files)
          throw new FsError(`cannot move "${from.path}" to another machine`, 'FS_IO_ERROR')
        const rewrite = hunks.length > 0 ? await patching(from.path, hunks) : undefined
        return files.moveFile(from, to, { ...guards, rewrite }, fence, signal)
      }),
    )
  }

  watch(target: FsTarget, changed: () => void, signal?: AbortSignal): Promise<() => Promise<void>> {
    return this.reading(
      target,
      async (files, ref) => {
        const stop = await files.watch(ref, changed, signal)
        return async () => stop()
      },
      (stock, lent) => (stock as unknown as LaterFileSystem).watch(lent, changed, signal),
    )
  }
}
