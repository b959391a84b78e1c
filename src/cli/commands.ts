import { acrossCommands } from './across-commands.ts'
import type { CommandTable } from './command.ts'
import { fleetCommands } from './fleet/commands.ts'

const setUp: CommandTable = {
  setup: {
    summary: 'Install the plugin in dsh',
    load: async () => (await import('./setup/setup.ts')).setup,
  },
  run: {
    summary: 'Give dsh one task in a folder on a machine',
    load: async () => (await import('./setup/run.ts')).run,
  },
  doctor: {
    summary: 'Check a machine, layer by layer',
    load: async () => (await import('./machines/doctor.ts')).doctor,
  },
  selftest: {
    summary: "Prove that dsh's tools work on a machine, with no API key",
    load: async () => (await import('./setup/selftest/selftest.ts')).selftest,
  },
  uninstall: {
    summary: 'Retire the remote workspaces and remove the plugin',
    load: async () => (await import('./setup/uninstall.ts')).uninstall,
  },
}

const machines: CommandTable = {
  add: {
    summary: 'Save a machine that ssh can reach',
    load: async () => (await import('./machines/add.ts')).add,
  },
  list: {
    summary: 'List the machines',
    load: async () => (await import('./machines/list.ts')).list,
  },
  set: {
    summary: "Show or change a machine's settings",
    load: async () => (await import('./machines/set.ts')).set,
  },
  rename: {
    summary: 'Rename a machine',
    load: async () => (await import('./machines/rename.ts')).rename,
  },
  remove: {
    summary: 'Forget a machine and retire its workspaces',
    load: async () => (await import('./machines/remove.ts')).remove,
  },
}

/** Every command, under the heading that `farhand --help` gives it. */
export const COMMAND_GROUPS: Record<string, CommandTable> = {
  'Getting started': setUp,
  Machines: machines,
  'Across machines': acrossCommands,
  'Fleet: machines behind NAT': fleetCommands,
}
