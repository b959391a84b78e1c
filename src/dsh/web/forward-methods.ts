import { remoteForwardsOf } from '../../forwards/adopt.ts'
import {
  DEFAULT_PROXY_PORT,
  parseDestination,
  parsePort,
  type Route,
} from '../../forwards/route.ts'
import { hubForwards } from '../hub-owner.ts'
import type { Hub } from '../hub.ts'
import type { LiveState } from './live.ts'
import type { ForwardsApi } from './protocol.ts'
import type { Input, Methods } from './rpc.ts'

export function forwardMethods(hub: Hub, live: LiveState): Methods<ForwardsApi> {
  const { machines } = hub
  const forwards = hubForwards(hub)
  async function open(machineId: string, routes: Route[], save: boolean): Promise<void> {
    for (const route of routes)
      await forwards.open({ machine: machines.get(machineId), route, save })
    await live.listForwards()
  }
  const adoptable = async (input: Input): Promise<Route[]> =>
    (await remoteForwardsOf(machines.get(input.text('id')))).routes

  return {
    openForward: (input) => open(input.text('id'), [routeOf(input)], input.flag('save')),
    countAdoptable: async (input) => (await adoptable(input)).length,
    adoptForwards: async (input) =>
      open(input.text('id'), await adoptable(input), input.flag('save')),
    async resumeForward(input) {
      const forward = (await forwards.list()).find(({ key }) => key === input.text('key'))
      if (forward) await open(forward.machineId, [forward.route], forward.saved)
    },
    async closeForward(input) {
      await forwards.close(input.text('key'))
      await live.listForwards()
    },
  }
}

function routeOf(input: Input): Route {
  const [kind, there, here] = [
    input.text('kind'),
    input.text('there').trim(),
    input.text('here').trim(),
  ]
  if (kind === 'proxy') return { kind, port: parsePort(there || DEFAULT_PROXY_PORT) }
  if (kind === 'reverse')
    return { kind, port: parsePort(there), to: parseDestination(here || there) }
  return { kind: 'local', port: here ? parsePort(here) : 0, to: parseDestination(there) }
}
