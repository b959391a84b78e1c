import { assignments, literal, source } from './text.ts'

export const OPTIONS = ['-NoProfile', '-NonInteractive', '-Command']

export function script(name: string): string {
  return source(`src/link/powershell/${name}.ps1`)
}

/** The fixed command that reads a program from stdin, which no command line's limit binds. */
export function boot(): string {
  return script('boot').replaceAll(/\r?\n/g, '')
}

/** Until its closing brace arrives this is a syntax error, so half a program does nothing. */
export function bootInput(program: string): Buffer {
  const whole = Buffer.from(`. { ${program} }\n`)
  return Buffer.concat([Buffer.from(`\n#${String(whole.length).padStart(8, '0')}`), whole])
}

/** How to run `texts` with these variables, and with what common.ps1 offers. */
export function standalone(
  variables: Record<string, string | number>,
  texts: readonly string[],
): { argv: string[]; stdin: Buffer } {
  const natives = ['windows', 'linux'].map(
    (system) => `${system} = ${literal(source(`src/link/powershell/${system}.cs`))}`,
  )
  const program = [
    `$nativeSources = @{ ${natives.join('; ')} }`,
    assignments(variables),
    script('common'),
    ...texts,
  ]
  return { argv: ['pwsh', ...OPTIONS, boot()], stdin: bootInput(program.join('\n')) }
}
