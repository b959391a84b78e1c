/**
 * A later dsh's `apply_patch`: dsh's own library works out the text.
 *
 * dsh: packages/fs/fs-local/src/index.ts at 53f68a03
 */
import { FsError, type FsErrorCode } from '@deepseek-ai/dsh-fs'
import type { Rewrite } from '../../world/files/text.ts'

interface PatchLibrary {
  applyHunks(
    before: string,
    hunks: readonly unknown[],
  ): { ok: true; after: string } | { ok: false; failure: { hunkLineNumber: number; stage: string } }
}

/** Only a dsh that has `patchText` has this package. */
const LIBRARY: string = '@deepseek-ai/dsh-fs-patch'

export async function patching(path: string, hunks: readonly unknown[]): Promise<Rewrite> {
  const library = (await import(LIBRARY)) as PatchLibrary
  return (before) => {
    const patched = library.applyHunks(before, hunks)
    if (patched.ok) return patched.after
    throw new FsError(
      `cannot patch "${path}": the hunk at line ${patched.failure.hunkLineNumber} of the patch does not match (${patched.failure.stage})`,
      'FS_PATCH_MISMATCH' as FsErrorCode,
    )
  }
}
