import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-host-webserver'
import { becomeOwner, hubOwner } from '../../hub-owner.ts'
import type { Hub } from '../../hub.ts'
import { serveMethods } from '../rpc.ts'
import { fleetMethods } from './methods.ts'
import { serveFleetPage } from './page.ts'
import { FLEET_PATH } from './protocol.ts'

/** Makes `dsh web` the owner process, and gives it the Fleet page. */
export function mountFleet(ctx: Context, hub: Hub): void {
  const owner = hubOwner(hub)
  ctx.effect(() => () => owner.close(), 'farhand: give up ownership')
  ctx.inject(['webServer'], (web) => {
    serveMethods(web, 'settings', fleetMethods(hub, owner))
    web.effect(() =>
      web.webServer.register({
        kind: 'prefix',
        path: FLEET_PATH,
        handler: (request, response) => serveFleetPage(web, request, response),
      }),
    )
    becomeOwner(hub).catch((error: unknown) => ctx.logger('farhand').warn(error))
  })
}
