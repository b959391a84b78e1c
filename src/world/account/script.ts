import { packagedText } from '../../packaged.ts'

const scripts = new Map<string, string>()

/** Without its comments and indentation, which would travel with each command. */
export function packagedScript(path: string): string {
  const text = scripts.get(path) ?? packagedText(path).replaceAll(/^ *(#.*\n|\n)?/gm, '')
  scripts.set(path, text)
  return text
}
