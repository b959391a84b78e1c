import { packagedText } from '../../packaged.ts'

const scripts = new Map<string, string>()

/** Without its comments and indentation, which would travel with each command. */
export function packagedScript(path: string): string {
  const text = scripts.get(path) ?? packagedText(path).replaceAll(/^ *(#.*\n|\n)?/gm, '')
  scripts.set(path, text)
  return text
}

/** For a script that prints lines of a name, a space and a value. */
export function valuesNamed(output: string): (name: string) => string[] {
  const lines = output.split('\n')
  return (name) =>
    lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1))
}
