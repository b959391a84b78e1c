import { forwardControl } from '../forwards/service.ts'
import type { Forward } from '../forwards/forwards.ts'
import { defineCommand, UsageError, type Command } from './command.ts'
import { withOwner } from './fleet/with-owner.ts'
import { note, table } from './output.ts'

export const forward: Command = defineCommand({
  usage: '[<machine>:<port> [<local port>] | --close <local port>]',
  help: `
Makes a port on a machine answer on this computer's loopback, and brings it back after a
dropped link. With no arguments, lists the forwards.

  farhand forward devbox:3000          the same port here if it is free, else any
  farhand forward devbox:5432 15432
  farhand forward --close 15432

A running dsh web keeps the forward. Without one, this command does, until Ctrl-C.`,
  options: { close: { type: 'string' } },
  operands: [0, 2],
  async run({ values, operands: [address, local], report }) {
    if (values.close !== undefined && address !== undefined)
      throw new UsageError('--close takes the local port alone.')
    const closing = values.close === undefined ? undefined : portOf(values.close)
    const opening = address === undefined ? undefined : requestOf(address, local)
    await withOwner(async (owner, { machines }) => {
      const forwards = forwardControl(owner, machines)
      if (closing !== undefined) {
        await forwards.close(closing)
        report({ closed: closing }, `Closed the forward on port ${closing}.`)
      } else if (opening) {
        const { login, ...ports } = opening
        const opened = await forwards.open({
          machineId: (await machines.resolve(login)).id,
          ...ports,
        })
        report(opened, `${opened.machine}:${opened.remotePort} is at ${opened.url}`)
        if (!owner.owning) note(`Close it with: farhand forward --close ${opened.localPort}`)
      } else {
        const all = await forwards.list()
        report(all, table(all.map(rowOf)) || 'No forwards are open.')
      }
    })
  },
})

function requestOf(
  address: string,
  local: string | undefined,
): { login: string; remotePort: number; localPort: number | undefined } {
  const [, login, port] = /^(.+):([^:]+)$/.exec(address) ?? []
  if (!login || !port) throw new UsageError('Name the machine and its port, as in devbox:3000.')
  return {
    login,
    remotePort: portOf(port),
    localPort: local === undefined ? undefined : portOf(local),
  }
}

function portOf(text: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text)
  throw new UsageError(`${JSON.stringify(text)} is not a port number.`)
}

function rowOf({ machine, remotePort, url, state, error }: Forward): string[] {
  return [`${machine}:${remotePort}`, url, state, error ?? '']
}
