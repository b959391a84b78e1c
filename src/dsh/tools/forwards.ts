import { LOCALHOST } from '../../forwards/route.ts'
import { hubForwards } from '../hub-owner.ts'
import type { Hub } from '../hub.ts'

export function forwardsOf(hub: Hub) {
  const forwards = hubForwards(hub)
  return {
    list: async () =>
      (await forwards.list()).flatMap(({ route, machine, state, fault }) =>
        route.kind === 'local' && 'port' in route.to
          ? [
              {
                machine,
                localPort: route.port,
                remotePort: route.to.port,
                state: state === 'open' ? state : ('waiting' as const),
                ...(fault && { error: fault.message }),
                fault,
              },
            ]
          : [],
      ),
    open: (request: { machineId: string; remotePort: number; localPort?: number | undefined }) =>
      forwards.open({
        machine: hub.machines.get(request.machineId),
        route: {
          kind: 'local',
          port: request.localPort ?? 0,
          to: { host: LOCALHOST, port: request.remotePort },
        },
      }),
    close: (localPort: number) => forwards.close(String(localPort)),
  }
}
