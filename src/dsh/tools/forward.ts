import type { Forward } from '../../forwards/forwards.ts'
import { forwardsOf } from './forwards.ts'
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
    const forwards = forwardsOf(caller.hub)
    if (action === 'list')
      return (await forwards.list()).map(lineOf).join('\n') || 'No forwards are open.'
    if (port === undefined) throw new Error(`To ${action} a forward, give its port.`)
    const remotePort = checkRange('port', port, 1, 65535)
    const world = caller.where(machine)
    if (world === undefined) throw new Error("Name a machine: the hub's own ports need no forward.")
    const { id: machineId, name } = world.machine

    if (action === 'open') {
      await caller.approve([world], `Forward port ${port} of ${name} to this computer`)
      return lineOf(await forwards.open({ machineId, remotePort }))
    }
    const open = (await forwards.list()).filter(
      (forward) => forward.machineId === machineId && forward.remotePort === port,
    )
    if (open.length === 0) throw new Error(`Port ${port} of ${name} is not forwarded.`)
    await caller.approve([world], `Stop forwarding port ${port} of ${name}`)
    for (const { localPort } of open) await forwards.close(localPort)
    return `Port ${port} of ${name} is no longer forwarded.`
  },
})

function lineOf({ machine, remotePort, url, state, error }: Forward): string {
  const waiting = state === 'waiting' ? ` (waiting for the link${error ? `: ${error}` : ''})` : ''
  return `${machine}:${remotePort} is at ${url} for the user${waiting}`
}
