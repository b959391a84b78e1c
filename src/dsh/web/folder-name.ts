// The browser checks the name of a local folder with this too, so it runs no Node code.
import { CodedError } from '../../coded-error.ts'

/** The name of a new folder in `parent`, an absolute path. A closing separator is a slip. */
export function parseFolderName(parent: string, typed: string): string {
  const separator = parent.startsWith('/') ? /\// : /[\\/]/
  const [name = '', ...rest] = typed.trim().split(separator)
  if (!/^\.{0,2}$/.test(name) && rest.join('') === '') return name
  throw new CodedError(
    'bad-folder-name',
    `"${typed}" cannot name a folder: give one name, with no slash.`,
  )
}
