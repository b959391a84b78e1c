import type { parseArgs, ParseArgsOptionsConfig } from 'node:util'

/** Loaded for `farhand --help`, so a table's file imports types only. */
export type CommandTable = Record<string, { summary: string; load: () => Promise<Command> }>

export interface Invocation<Options extends ParseArgsOptionsConfig> {
  values: ReturnType<typeof parseArgs<{ options: Options }>>['values']
  /** The operands before any `--`. */
  operands: string[]
  /** The words after `--`, untouched. */
  rest: string[]
  /** With `--json`, stdout carries one JSON value and nothing else. */
  json: boolean
  report: Report
}

/** Prints the result: `data` with `--json`, else `text`, stripped of control characters. */
export type Report = (data: unknown, text: string) => void

export interface Command<Options extends ParseArgsOptionsConfig = ParseArgsOptionsConfig> {
  /** What follows the command's name in its synopsis. */
  usage: string
  /** Shown by `--help` below the synopsis: what it does, then its options. */
  help: string
  /** `--json` and `--help` are there already. */
  options?: Options
  /** The fewest and the most operands. Without it there are none. */
  operands?: readonly [number, number]
  /** Whether words after `--` are passed as `rest`. Otherwise they are operands. */
  takesRest?: boolean
  /** The rest also begins after this many operands, as with ssh. */
  restAfter?: number
  /** Returns the exit status, or nothing for 0. A thrown error is printed, and the status is 1. */
  run(invocation: Invocation<Options>): Promise<number | void>
}

/** Types `values` from `options`. */
export function defineCommand<const Options extends ParseArgsOptionsConfig>(
  command: Command<Options>,
): Command {
  return command as Command
}

/** The command line itself is wrong. The status is 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
}
