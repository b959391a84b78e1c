import type { CommandTable } from './command.ts'

const setUp: CommandTable = {}

const machines: CommandTable = {}

/** Every command, under the heading that `farhand --help` gives it. */
export const COMMAND_GROUPS: Record<string, CommandTable> = {
  'Getting started': setUp,
  Machines: machines,
}
