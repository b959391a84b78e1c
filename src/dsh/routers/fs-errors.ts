/** dsh's tools recognise only dsh's own error class. */
import { FsError, type FsTarget } from '@deepseek-ai/dsh-fs'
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
  return new FsError(error.message, code)
}

export async function withFsErrors<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw asFsError(error)
  }
}

export async function* streamWithFsErrors(chunks: AsyncIterable<string>): AsyncIterable<string> {
  try {
    yield* chunks
  } catch (error) {
    throw asFsError(error)
  }
}

export function refuse(verb: string, { displayPath }: FsTarget, advice = ''): Promise<never> {
  const message = `cannot ${verb} "${displayPath}": it is on another machine${advice}`
  return Promise.reject(new FsError(message, 'FS_IO_ERROR'))
}
