/** Follows an invitation to its end, asking for the pairing code when a person is there. */
import { createInterface } from 'node:readline/promises'
import type { InviteView } from '../../fleet/overview.ts'
import type { Owner } from '../../owner/owner.ts'
import { callFleet } from '../../fleet/service.ts'
import { note } from '../output.ts'

export type Progress = InviteView & { online: boolean }

/** Returns the exit status. */
export async function follow(owner: Owner, id: string, attended: boolean): Promise<number> {
  let invite = await nextState(owner, id, 'open')
  if (invite.state === 'pending') {
    const { user, hostname, os } = invite.request ?? {}
    note(`${user}@${hostname} (${os}) asks to join.`)
    if (!attended) note('Let it in with: farhand approve <the code that it shows>')
    const decided = new AbortController()
    const next = nextState(owner, id, 'pending').finally(() => decided.abort())
    ;[invite] = await Promise.all([next, attended && askForCode(owner, id, decided.signal)])
  }
  if (invite.state === 'approved') invite = await nextState(owner, id, 'approved')
  note(outcome(invite))
  return invite.state === 'joined' ? 0 : 1
}

export function outcome({ state, name, online }: Progress): string {
  if (state !== 'joined' && state !== 'approved') return `The invitation has ended: ${state}.`
  if (!online) return `${name} is approved, but not online yet. See what the machine printed.`
  return `${name} is online. Try: farhand exec ${name} -- uname -a`
}

async function nextState(owner: Owner, id: string, since: string): Promise<Progress> {
  const watch = (): Promise<Progress> => callFleet(owner, 'watchInvite', { id, since })
  for (;;) {
    // If the owner has gone, the second call makes this process its successor.
    const invite = await watch().catch(watch)
    if (invite.state !== since) return invite
  }
}

async function askForCode(owner: Owner, id: string, decided: AbortSignal): Promise<void> {
  // Not as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal: decided })
  const prompt = (): boolean => process.stderr.write('The code that it shows, or "deny": ')
  prompt()
  for await (const code of lines) {
    try {
      if (/^\s*(deny|no?)\s*$/i.test(code)) await callFleet(owner, 'deny', { id })
      else await callFleet(owner, 'approve', { code })
      break
    } catch (error) {
      note((error as Error).message)
      prompt()
    }
  }
  lines.close()
}
