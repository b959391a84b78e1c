import type { Machine } from '../../machines/machine.ts'
import type { World } from '../../world/world.ts'
import type { Caller } from './caller.ts'
import { machineTool, type MachineTool } from './tool.ts'

export const listTool: MachineTool = machineTool({
  name: 'machine_list',
  description:
    "List the user's machines with state, OS and last error; or connect or disconnect one by name. Other calls connect by themselves.",
  parameters: { connect: { type: 'string' }, disconnect: { type: 'string' } },
  present({ connect, disconnect }) {
    const title = connect
      ? `Connect ${connect}`
      : disconnect
        ? `Disconnect ${disconnect}`
        : 'List machines'
    return { card: 'generic', title }
  },
  async run({ connect, disconnect }, caller) {
    if (connect && disconnect) throw new Error('Give connect or disconnect, not both.')
    if (connect) await (await approved('Connect to', connect, caller)).connect(caller.signal)
    if (disconnect) await (await approved('Disconnect from', disconnect, caller)).link.disconnect()
    const own = caller.isOwn(undefined) ? " (this session's)" : ''
    const rows = caller.hub.machines.list().map((machine) => rowOf(machine, caller))
    return [`hub${own}: the computer that dsh runs on, ${process.platform}`, ...rows].join('\n')
  },
})

async function approved(verb: string, name: string, caller: Caller): Promise<World> {
  const world = caller.where(name)
  if (world === undefined) throw new Error('The hub needs no connection.')
  await caller.approve([world], `${verb} ${world.machine.name}`)
  return world
}

function rowOf(machine: Machine, caller: Caller): string {
  const world = caller.hub.worlds.get(machine)
  const { state, facts, error } = world.link
  const details = [
    state === 'idle' ? 'not connected' : state,
    facts && `${facts.os} ${facts.arch}`,
    error && `last error: ${error.message}`,
  ]
  const own = caller.isOwn(world) ? " (this session's)" : ''
  return `${machine.name}${own}: ${details.filter(Boolean).join(', ')}`
}
