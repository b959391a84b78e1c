import { isUtf8 } from 'node:buffer'
import { FileError } from '../errors.ts'

/** The rules for text, and their messages, are dsh's: a model must see no difference. */
export const BINARY_SAMPLE_BYTES = 8192
const LINE_ENDING_SAMPLE = 4096

export interface Edit {
  oldString: string
  newString: string
  replaceAll: boolean
}

/** Works out a file's new text from the old. Both have LF endings. */
export type Rewrite = (before: string) => string

export async function* decodeText(
  chunks: AsyncIterable<Buffer>,
  path: string,
): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  let unsampled = BINARY_SAMPLE_BYTES
  for await (const chunk of chunks) {
    if (chunk.subarray(0, unsampled).includes(0)) throw notText('read', path, 'binary file')
    unsampled = Math.max(0, unsampled - chunk.length)
    yield asText('read', path, () => decoder.decode(chunk, { stream: true }))
  }
  yield asText('read', path, () => decoder.decode())
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n')
}

/** What a write replaced, for its diff: nothing unless it was text. */
export function diffBasis(bytes: Buffer): string | null {
  return bytes.includes(0) || !isUtf8(bytes) ? null : withLf(new TextDecoder().decode(bytes))
}

/** The new text is stored with the line endings that the file mostly had. */
export function rewrite(
  verb: string,
  path: string,
  bytes: Buffer,
  change: Rewrite,
): { before: string; after: string; bytes: Buffer } {
  if (bytes.includes(0)) throw notText(verb, path, 'binary file')
  const stored = asText(verb, path, () => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  const before = withLf(stored)
  const after = change(before)
  const toStore = mostlyCrlf(stored) ? after.replaceAll(/\r?\n/g, '\r\n') : after
  return { before, after, bytes: Buffer.from(toStore) }
}

export function replacing(edit: Edit, path: string): Rewrite {
  return (before) => {
    if (edit.oldString === '') {
      throw new FileError('old_string must be a non-empty string', 'FS_EDIT_NOT_FOUND')
    }
    const around = before.split(withLf(edit.oldString))
    if (around.length === 1) {
      throw new FileError(`old_string was not found in "${path}"`, 'FS_EDIT_NOT_FOUND')
    }
    if (around.length > 2 && !edit.replaceAll) {
      throw new FileError(
        `old_string matched ${around.length - 1} times in "${path}"; provide a more specific old_string or set replace_all to true`,
        'FS_AMBIGUOUS_EDIT',
      )
    }
    return around.join(withLf(edit.newString))
  }
}

function mostlyCrlf(text: string): boolean {
  const endings = text.slice(0, LINE_ENDING_SAMPLE).match(/\r?\n/g) ?? []
  return endings.filter((ending) => ending === '\r\n').length * 2 > endings.length
}

export function asText(verb: string, path: string, decode: () => string): string {
  try {
    return decode()
  } catch {
    throw notText(verb, path, 'invalid UTF-8 text')
  }
}

export function notText(verb: string, path: string, why: string): FileError {
  return FileError.cannot(verb, path, why, 'FS_NOT_TEXT')
}
