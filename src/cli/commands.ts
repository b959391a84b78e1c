import type { CommandTable } from './command.ts'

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

const acrossMachines: CommandTable = {
  exec: {
    summary: 'Run a command on one machine or many',
    load: async () => (await import('./exec/exec.ts')).exec,
  },
  jobs: {
    summary: 'List, follow or stop the jobs that run on without this computer',
    load: async () => (await import('./jobs/jobs.ts')).jobs,
  },
  shell: {
    summary: 'Open your own terminal on a machine',
    load: async () => (await import('./shell.ts')).shell,
  },
  cp: {
    summary: 'Copy a file or folder to, from or between machines',
    load: async () => (await import('./transfer/cp.ts')).cp,
  },
  sync: {
    summary: 'Keep two folders alike, in both directions',
    load: async () => (await import('./transfer/sync.ts')).sync,
  },
  forward: {
    summary: "Open a machine's port on this computer",
    load: async () => (await import('./forward.ts')).forward,
  },
}

const fleet: CommandTable = {
  relay: {
    summary: 'Set up, list or remove the servers that machines dial in to',
    load: async () => (await import('./fleet/relay.ts')).relay,
  },
  invite: {
    summary: 'Print the line that joins a machine, even one behind NAT',
    load: async () => (await import('./fleet/invite.ts')).invite,
  },
  approve: {
    summary: 'Let in the machine that shows a pairing code',
    load: async () => (await import('./fleet/decide.ts')).approve,
  },
  deny: {
    summary: 'Withdraw an invitation, or turn down its request',
    load: async () => (await import('./fleet/decide.ts')).deny,
  },
  revoke: {
    summary: 'Cut off an enrolled machine for good',
    load: async () => (await import('./fleet/decide.ts')).revoke,
  },
  update: {
    summary: 'Bring relays and enrolled machines up to this release',
    load: async () => (await import('./fleet/update.ts')).update,
  },
  'ssh-config': {
    summary: 'Let plain ssh, scp, rsync and editors reach enrolled machines',
    load: async () => (await import('./fleet/ssh-config.ts')).sshConfig,
  },
  audit: {
    summary: 'Show who was invited, let in and cut off',
    load: async () => (await import('./fleet/audit.ts')).audit,
  },
  serve: {
    summary: 'Answer invitations while dsh web is not running',
    load: async () => (await import('./fleet/serve.ts')).serve,
  },
}

/** Every command, under the heading that `farhand --help` gives it. */
export const COMMAND_GROUPS: Record<string, CommandTable> = {
  'Getting started': setUp,
  Machines: machines,
  'Across machines': acrossMachines,
  'Fleet: machines behind NAT': fleet,
}
