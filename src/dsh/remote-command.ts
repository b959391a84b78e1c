/** `/remote`: where this session's tools act, and how the link is. */
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-commands'
import { printable } from '../printable.ts'
import type { Callers } from './callers.ts'
import type { Workspace } from './workspace.ts'

export function addRemoteCommand(ctx: Context, callers: Callers): void {
  ctx.inject(['commands'], (scope) => {
    scope.commands.register({
      name: 'remote',
      description: "Show this session's machine and the state of its link",
      input: { hint: '[reconnect]' },
      async handler({ agent, rawInput }) {
        const workspace = callers.workspaceOf(agent)
        if (!workspace)
          return { kind: 'success', text: 'This session is local: its tools act on this computer.' }
        const action = rawInput.trim().toLowerCase()
        if (action !== '' && action !== 'reconnect') {
          return { kind: 'error', text: 'Use /remote, or /remote reconnect.' }
        }
        try {
          if (action === 'reconnect') await workspace.world.link.reconnect()
          return { kind: 'success', text: await status(workspace) }
        } catch (error) {
          return { kind: 'error', text: (error as Error).message }
        }
      },
    })
  })
}

/** Never dials, so that it answers at once for a machine that is offline. */
async function status({ world, path }: Workspace): Promise<string> {
  const { link, machine } = world
  const place = `${machine.name}:${path}`
  if (link.state !== 'connected' || !link.facts) {
    const state = link.state === 'idle' ? 'not connected' : link.state
    return [`${place} · ${state}`, link.error?.message, 'Use /remote reconnect to try now.']
      .filter(Boolean)
      .join('\n')
  }
  const { user, hostname, os, arch } = link.facts
  const [roundTripMs, { sandbox, degraded }] = await Promise.all([link.ping(), world.account()])
  return [
    `${place} · connected · ${Math.round(roundTripMs)} ms`,
    `${user}@${hostname}, ${os} ${arch}`,
    `Sandbox: ${sandbox ?? 'none, so commands need approval or full access'}`,
    ...degraded,
  ]
    .map(printable)
    .join('\n')
}
