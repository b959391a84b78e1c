/** dsh's tools recognise only dsh's own error class. */
import { FsError, type FsErrorCode } from '@deepseek-ai/dsh-fs'
import { FileError } from '../../world/errors.ts'

function asFsError(error: unknown): unknown {
  if (error instanceof FsError || !(error instanceof Error)) return error
  // Never "not found" for a fault of the link, whose message names the machine.
  const code =
    error instanceof FileError
      ? error.code
      : error.name === 'AbortError'
        ? 'FS_ABORTED'
        : 'FS_IO_ERROR'
  // Only a later dsh, which alone can move a file, knows FS_SAME_TARGET.
  return new FsError(error.message, code as FsErrorCode)
}

export async function withFsErrors<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw asFsError(error)
  }
}

/** An error about a file that the hub lends may quote its true path. */
export async function withoutHubPath<T>(shown: string, work: Promise<T>): Promise<T> {
  try {
    return await work
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException
    if (error instanceof FsError && (message.includes(`"${shown}"`) || code === 'FS_ABORTED'))
      throw error
    if (code === 'FS_NOT_FOUND') throw new FsError(`cannot read "${shown}": not found`, code)
    throw new FsError(`cannot read "${shown}": ${code ?? 'it failed'}`, 'FS_IO_ERROR')
  }
}

export async function* streamWithFsErrors(chunks: AsyncIterable<string>): AsyncIterable<string> {
  try {
    yield* chunks
  } catch (error) {
    throw asFsError(error)
  }
}
