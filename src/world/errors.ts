import { CodedError, type CodedErrorOptions } from '../coded-error.ts'

/** dsh's own list, so that its tools can act on our errors. */
export type FileErrorCode =
  | 'FS_NOT_FOUND'
  | 'FS_NOT_DIRECTORY'
  | 'FS_NOT_TEXT'
  | 'FS_NOT_REGULAR_FILE'
  | 'FS_TOO_LARGE'
  | 'FS_PERMISSION_DENIED'
  | 'FS_SANDBOX_DENIED'
  | 'FS_IO_ERROR'
  | 'FS_STALE_VERSION'
  | 'FS_NOT_OBSERVED'
  | 'FS_AMBIGUOUS_EDIT'
  | 'FS_EDIT_NOT_FOUND'
  | 'FS_SAME_TARGET'
  | 'FS_ABORTED'

export class FileError extends CodedError<FileErrorCode> {
  override readonly name = 'FileError'

  constructor(message: string, code: FileErrorCode, options?: CodedErrorOptions) {
    super(code, message, options)
  }

  static cannot(verb: string, path: string, why: string, code: FileErrorCode): FileError {
    return new FileError(`cannot ${verb} "${path}": ${why}`, code, {
      values: { path, detail: why },
    })
  }

  /** From a far-side tool's complaint, which is in the C locale and ends with the reason. */
  static fromComplaint(verb: string, path: string, complaint: string): FileError {
    const firstLine = complaint.trim().split('\n').find(hasKnownReason) ?? complaint.trim()
    const known = KNOWN_REASONS.find(([pattern]) => pattern.test(firstLine))
    const reason = firstLine.split(': ').at(-1)?.slice(0, 200).toLowerCase() || 'it failed'
    return FileError.cannot(verb, path, known?.[1] ?? reason, known?.[2] ?? 'FS_IO_ERROR')
  }
}

const KNOWN_REASONS: readonly [RegExp, string, FileErrorCode][] = [
  [/(permission denied|not permitted)$/i, 'permission denied', 'FS_PERMISSION_DENIED'],
  [/(no such file or directory|directory nonexistent)$/i, 'not found', 'FS_NOT_FOUND'],
  [/not a directory$/i, 'not a directory', 'FS_NOT_DIRECTORY'],
  [
    /(no space left on device|I\/O error)$/i,
    'no space left on device, or an I/O error',
    'FS_IO_ERROR',
  ],
]

function hasKnownReason(line: string): boolean {
  return KNOWN_REASONS.some(([pattern]) => pattern.test(line))
}

export class NoSandboxError extends CodedError<'no-sandbox'> {
  override readonly name = 'NoSandboxError'

  constructor(machine: string, mode: string, detail: string) {
    super(
      'no-sandbox',
      `Nothing on ${machine} can confine a command to "${mode}" mode, so it was not run. ${detail} ` +
        'Approve the command with full access, or, if this account is itself the sandbox, as in a ' +
        `container, run: farhand set ${machine} confinement=account`,
      { values: { machine, mode, detail } },
    )
  }
}

export class ProgramNotFoundError extends Error {
  override readonly name = 'ProgramNotFoundError'
}
