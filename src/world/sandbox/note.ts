import type { Facts } from '../../link/facts.ts'
import type { Machine } from '../../machines/machine.ts'

/** What the model may write on this machine, beyond what dsh tells it of the permission mode. */
export function sandboxNote(
  { writable, confinement }: Pick<Machine, 'writable' | 'confinement'>,
  { system }: Pick<Facts, 'system'>,
): string {
  if (writable.includes('/')) {
    return 'Under workspace-write you may write anywhere on this machine, so do not ask to escalate.'
  }
  const folders = writable.map((folder) => JSON.stringify(folder)).join(', ')
  const sentences = [
    writable.length > 0
      ? `Under workspace-write you may also write in ${folders}.`
      : "If work keeps needing a folder outside the workspace, such as a package cache, the user can add it to this machine's `writable` setting.",
  ]
  if (system.name === 'posix' && confinement !== 'account') {
    sentences.push(
      "Sandboxed commands can use GPUs and commit to the workspace's git repository. " +
        "Their tmux and screen sessions are apart from the user's, and they cannot use sudo or the account's service manager.",
    )
  }
  return sentences.join(' ')
}
