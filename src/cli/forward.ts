import { remoteForwardsOf } from '../forwards/adopt.ts'
import { DEFAULT_PROXY_PORT, describeForward, keyOf } from '../forwards/route.ts'
import { parseDestination, parsePort, urlOf } from '../forwards/route.ts'
import type { ForwardStatus, Route } from '../forwards/route.ts'
import { forwardControl } from '../forwards/service.ts'
import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import { defineCommand, UsageError, type Command } from './command.ts'
import { withOwner } from './fleet/with-owner.ts'
import { note, table } from './output.ts'

interface Wish {
  reverse?: boolean
  proxy?: boolean
  adopt?: boolean
  host?: string
}

export const forward: Command = defineCommand({
  usage: '[options] [<machine>:<port> [<port here>]]',
  help: `
Joins a port on a machine to one on this computer, each on its loopback, and brings it back
after a dropped link. With no arguments, lists the forwards.

  farhand forward devbox:3000                  the same port here if it is free, else any
  farhand forward devbox:5432 15432 --host db  to another host, as the machine sees it
  farhand forward devbox:/run/app.sock 8000    to a Unix socket there
  farhand forward --reverse gpu:8080 3000      port 8080 there leads to port 3000 here
  farhand forward --reverse --proxy gpu        the internet for a machine that has none
  farhand forward --adopt gpu                  the RemoteForward lines of its ssh alias

  --save           open it again whenever dsh web starts
  --close <port>   close and forget one; for a reverse one, <machine>:<port>

A running dsh web keeps the forward. Without one, this command does, until Ctrl-C.`,
  options: {
    reverse: { type: 'boolean', short: 'R' },
    proxy: { type: 'boolean' },
    adopt: { type: 'boolean' },
    host: { type: 'string' },
    save: { type: 'boolean' },
    close: { type: 'string' },
  },
  operands: [0, 2],
  async run({ values, operands: [address, here], report }) {
    const { close, save, ...wish } = values
    if (close !== undefined && address !== undefined)
      throw new UsageError('--close takes the port alone.')
    if (
      address === undefined &&
      close === undefined &&
      Object.keys(values).some((key) => key !== 'json')
    ) {
      throw new UsageError('Name the machine, as in devbox:3000.')
    }
    await withOwner(async (owner, hub) => {
      const forwards = forwardControl(owner, hub)
      if (close !== undefined) {
        const [, login, port = ''] = /^(?:(.+):)?(.*)$/s.exec(close) ?? []
        const route = { kind: 'proxy', port: parsePort(port) } as const
        await forwards.close(
          login ? keyOf((await hub.machines.resolve(login)).id, route) : String(route.port),
        )
        report({ closed: route.port }, `Closed the forward on port ${route.port}.`)
      } else if (address !== undefined) {
        const { machine, routes } = await routesOf(address, here, wish, hub.machines)
        if (save && machine.source === 'ad-hoc') {
          throw new Error(
            `To save a forward, save its machine first: farhand add <name> ${machine.login}`,
          )
        }
        const opened: ForwardStatus[] = []
        for (const route of routes) opened.push(await forwards.open({ machine, route, save }))
        const data = opened.map(forPrograms)
        report(wish.adopt ? data : data[0], opened.map(describeForward).join('\n'))
        if (!owner.owning) opened.forEach(sayHowToClose)
      } else {
        const all = await forwards.list()
        report(all.map(forPrograms), table(all.map(rowOf)) || 'No forwards are open.')
      }
    })
  },
})

async function routesOf(
  address: string,
  here: string | undefined,
  wish: Wish,
  machines: Machines,
): Promise<{ machine: Machine; routes: Route[] }> {
  if ((wish.adopt || wish.proxy) && (here !== undefined || wish.host !== undefined)) {
    throw new UsageError('--adopt and --proxy take the machine alone.')
  }
  if (!wish.adopt) {
    const [, login = address, there] = /^(.+):(\/.*|[^:/]+)$/.exec(address) ?? []
    const route = routeOf(there, here, wish)
    return { machine: await machines.resolve(login), routes: [route] }
  }
  const machine = await machines.resolve(address)
  const { routes, passedOver } = await remoteForwardsOf(machine)
  for (const line of passedOver) note(`Passed over ${line}.`)
  if (routes.length === 0)
    throw new Error(`ssh's configuration has no RemoteForward to adopt for ${machine.name}.`)
  return { machine, routes }
}

function routeOf(there: string | undefined, here: string | undefined, wish: Wish): Route {
  if (wish.proxy) return { kind: 'proxy', port: parsePort(there ?? DEFAULT_PROXY_PORT) }
  if (there === undefined) throw new UsageError('Name the machine and its port, as in devbox:3000.')
  const far = wish.reverse ? (here ?? there) : there
  const to =
    wish.host === undefined ? parseDestination(far) : { host: wish.host, port: parsePort(far) }
  if (wish.reverse) return { kind: 'reverse', port: parsePort(there), to }
  return { kind: 'local', port: here === undefined ? 0 : parsePort(here), to }
}

function sayHowToClose({ machine, route }: ForwardStatus): void {
  const name = route.kind === 'local' ? route.port : `${machine}:${route.port}`
  note(`Close it with: farhand forward --close ${name}`)
}

function rowOf(forward: ForwardStatus): string[] {
  const { state, saved, fault } = forward
  return [
    saved && state !== 'saved' ? `${state}, saved` : state,
    describeForward(forward),
    fault?.message ?? '',
  ]
}

function forPrograms({ fault, ...forward }: ForwardStatus): object {
  const { route } = forward
  const local = route.kind === 'local' && {
    localPort: route.port,
    remotePort: 'port' in route.to ? route.to.port : undefined,
    url: urlOf(route),
  }
  return { ...forward, ...local, error: fault?.message }
}
