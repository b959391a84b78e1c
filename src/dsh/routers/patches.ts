/** A later dsh's `apply_patch`: dsh's own library works out the text, and an edit stores it. */
import { FsError, type FsErrorCode } from '@deepseek-ai/dsh-fs'
import { stale } from '../../world/files/checks.ts'
import { withLf } from '../../world/files/text.ts'
import type { EditOutcome, FileRef, Files } from '../../world/files.ts'
import type { Policy } from '../../world/policy.ts'

interface PatchLibrary {
  applyHunks(
    before: string,
    hunks: readonly unknown[],
  ): { ok: true; after: string } | { ok: false; failure: { hunkLineNumber: number; stage: string } }
}

interface Patch {
  hunks: readonly unknown[]
  expected: { version: string } | undefined
  fence: Policy
  signal: AbortSignal | undefined
}

/** Only a dsh that has `patchText` has this package. */
const LIBRARY: string = '@deepseek-ai/dsh-fs-patch'

export async function patchText(
  files: Files,
  ref: FileRef,
  { hunks, expected, fence, signal }: Patch,
): Promise<EditOutcome> {
  const library = (await import(LIBRARY)) as PatchLibrary
  const { version } = (await files.stat(ref, signal)) ?? {}
  if (version === undefined || (expected && expected.version !== version))
    throw stale('patch', ref.path)
  const before = withLf(await files.readText(ref, signal))
  const patched = library.applyHunks(before, hunks)
  if (!patched.ok) {
    throw new FsError(
      `cannot patch "${ref.path}": the hunk at line ${patched.failure.hunkLineNumber} of the patch does not match (${patched.failure.stage})`,
      'FS_PATCH_MISMATCH' as FsErrorCode,
    )
  }
  if (before === '') {
    const intent = { kind: 'replaceIfVersion', version } as const
    const written = await files.writeText(ref, patched.after, intent, fence, signal)
    return { version: written.version, before, after: written.after }
  }
  const edit = { oldString: before, newString: patched.after, replaceAll: false }
  return files.editText(ref, edit, { version }, fence, signal)
}
