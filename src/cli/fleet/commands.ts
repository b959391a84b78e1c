import type { CommandTable } from '../command.ts'

export const fleetCommands: CommandTable = {
  relay: {
    summary: 'Set up, list or remove the servers that machines dial in to',
    load: async () => (await import('./relay.ts')).relay,
  },
  invite: {
    summary: 'Print the line that joins a machine, even one behind NAT',
    load: async () => (await import('./invite.ts')).invite,
  },
  approve: {
    summary: 'Let in the machine that shows a pairing code',
    load: async () => (await import('./decide.ts')).approve,
  },
  deny: {
    summary: 'Withdraw an invitation, or turn down its request',
    load: async () => (await import('./decide.ts')).deny,
  },
  revoke: {
    summary: 'Cut off an enrolled machine for good',
    load: async () => (await import('./decide.ts')).revoke,
  },
  update: {
    summary: 'Bring relays and enrolled machines up to this release',
    load: async () => (await import('./update.ts')).update,
  },
  'ssh-config': {
    summary: 'Let plain ssh, scp, rsync and editors reach enrolled machines',
    load: async () => (await import('./ssh-config.ts')).sshConfig,
  },
  audit: {
    summary: 'Show who was invited, let in and cut off',
    load: async () => (await import('./audit.ts')).audit,
  },
  serve: {
    summary: 'Answer invitations while dsh web is not running',
    load: async () => (await import('./serve.ts')).serve,
  },
}
