/** What `farhand run` asks of the plugin in the dsh that it becomes, as JSON in this variable. */
export const RUN_VARIABLE = 'FARHAND_RUN'

export interface RunOptions {
  /** `auto` reads what is piped in, unless the pipe seems idle. */
  input: 'auto' | 'wait' | 'none'
  permissionMode?: string | undefined
  /** Writable in this run, beside the machine's own `writable`. */
  folders: string[]
}

export function takeRunOptions(): RunOptions | undefined {
  const given = process.env[RUN_VARIABLE]
  // A dsh that this one starts is not that run.
  delete process.env[RUN_VARIABLE]
  return given ? (JSON.parse(given) as RunOptions) : undefined
}
