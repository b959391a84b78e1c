/** Windows hands a program one string. This is the one that `CommandLineToArgvW` splits into `args`. */
export function commandLine(args: readonly string[]): string {
  return args.map(quote).join(' ')
}

/** Backslashes are special only before a quote, the closing one included. */
function quote(argument: string): string {
  if (/^[^\s"]+$/.test(argument)) return argument
  const escaped = argument.replaceAll(/\\+"?|"/g, (run, at: number) => {
    if (run.endsWith('"')) return `${run.slice(0, -1).repeat(2)}\\"`
    return at + run.length === argument.length ? run + run : run
  })
  return `"${escaped}"`
}
