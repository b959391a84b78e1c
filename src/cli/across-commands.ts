import type { CommandTable } from './command.ts'

export const acrossCommands: CommandTable = {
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
