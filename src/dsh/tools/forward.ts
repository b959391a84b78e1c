import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { describeForward, LOCALHOST, type ForwardStatus } from '../../forwards/route.ts'
import { hubForwards } from '../hub-owner.ts'
import type { Hub } from '../hub.ts'
import { checkRange, machineTool, type MachineTool } from './tool.ts'

export const forwardTool: MachineTool = machineTool({
  name: 'machine_forward',
  description: "Make a machine's port open in the user's browser, and return its URL.",
  parameters: {
    action: { type: 'string', required: true, enum: ['open', 'close', 'list'] },
    port: { type: 'integer', description: 'On the machine' },
    machine: { type: 'string', description: "Default: this session's" },
  },
  present: ({ action, port }) => ({
    card: 'generic',
    title:
      action === 'list'
        ? 'List forwards'
        : `${action === 'open' ? 'Forward' : 'Stop forwarding'} port ${port}`,
  }),
  async run({ action, port, machine }, caller) {
    const forwards = hubForwards(caller.hub)
    if (action === 'list')
      return (await forwards.list()).map(lineOf).join('\n') || 'No forwards are open.'
    if (port === undefined) throw new Error(`To ${action} a forward, give its port.`)
    // Only a person can open one that leads to the hub, or to a third host.
    const to = { host: LOCALHOST, port: checkRange('port', port, 1, 65535) }
    const world = caller.where(machine)
    if (world === undefined) throw new Error("Name a machine: the hub's own ports need no forward.")
    const { id, name } = world.machine

    if (action === 'open') {
      await caller.approve([world], `Forward port ${port} of ${name} to this computer`)
      return lineOf(
        await forwards.open({ machine: world.machine, route: { kind: 'local', port: 0, to } }),
      )
    }
    const open = (await forwards.list()).filter(
      ({ machineId, route }) =>
        machineId === id && route.kind === 'local' && isDeepStrictEqual(route.to, to),
    )
    if (open.length === 0) throw new Error(`Port ${port} of ${name} is not forwarded.`)
    if (open.some(({ saved }) => saved))
      throw new Error('The user saved that forward, so only the user can close it.')
    await caller.approve([world], `Stop forwarding port ${port} of ${name}`)
    for (const { key } of open) await forwards.close(key)
    return `Port ${port} of ${name} is no longer forwarded.`
  },
})

/** Tells a session once of each proxy that a person has opened on its machine. */
export function proxyNews(hub: Hub): Hub['onArrival'][number] {
  const told = new WeakMap<Agent, string>()
  return async (agent, { machineId }) => {
    const all = await hubForwards(hub)
      .list()
      .catch(() => [])
    const proxies = all.filter((forward) => forward.machineId === machineId && forward.settingsFile)
    const text = proxies.map(describeForward).join('\n')
    if (text === '' || told.get(agent) === text) return undefined
    told.set(agent, text)
    return { text, summary: text }
  }
}

function lineOf(forward: ForwardStatus): string {
  const { route, state, fault } = forward
  const user = route.kind === 'local' ? ' for the user' : ''
  const shut = state === 'open' ? '' : ` (${state}${fault ? `: ${fault.message}` : ''})`
  return describeForward(forward) + user + shut
}
