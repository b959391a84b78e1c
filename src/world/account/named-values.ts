/** For a script that prints lines of a name, a space and a value. */
export function valuesNamed(output: string): (name: string) => string[] {
  const lines = output.split('\n')
  return (name) =>
    lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1))
}
