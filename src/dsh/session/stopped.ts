/** dsh can switch the plugin off while it runs. Remote sessions must then stop, not go on locally. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { LlmError } from '@deepseek-ai/dsh-llm'
import { HUB_SERVICE, type Hub } from '../hub.ts'
import { Workspace } from '../workspace.ts'
import { describeMachine } from './prompt.ts'

const guarded = new WeakSet<object>()

/** The listeners are the root's, so that they outlast the plugin. */
export function refuseOnceStopped({ root }: Context, hub: Hub): void {
  if (guarded.has(root.fiber)) return
  guarded.add(root.fiber)
  const check = <T>({ agent }: { agent?: Agent | undefined }, next: () => T): T => {
    const place = hub.placeOf(agent?.session.header.cwd)
    if (!place || root.get(HUB_SERVICE)) return next()
    throw new LlmError(
      `This workspace is on ${hub.nameOf(place.machineId)}, but dsh-farhand is switched off, so nothing was run. ` +
        "Switch it on in dsh's configuration.",
      'REMOTE_WORKSPACE',
    )
  }
  // A refused turn still logs its context, which the model is shown once the plugin is back.
  root.on('system-prompt/assemble', async (_, { agent }, next) => {
    const workspace = Workspace.at(hub, agent?.session.header.cwd)
    if (!workspace || root.get(HUB_SERVICE)) return next()
    return describeMachine(await next(), workspace, undefined)
  })
  root.on('agent/request', check, { prepend: true })
  root.on('tools/execute', check, { prepend: true })
}
