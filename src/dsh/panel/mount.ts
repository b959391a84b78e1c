/** Makes `dsh web` the owner process, and gives it the /fleet page. */
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-host-webserver'
import { hubOwner } from '../hub-owner.ts'
import { writeSshConfig } from '../../fleet/ssh-config.ts'
import type { Hub } from '../hub.ts'
import { panelActions } from './actions.ts'
import { servePanel } from './route.ts'

export function mountFleet(ctx: Context, hub: Hub): void {
  const owner = hubOwner(hub)
  const warn = (error: unknown): void => ctx.logger('farhand').warn(error)
  ctx.effect(() => () => owner.close(), 'farhand: give up ownership')

  ctx.inject(['webServer'], (web) => {
    const actions = panelActions(owner, hub.machines.home)
    web.effect(() =>
      web.webServer.register({
        kind: 'prefix',
        path: '/fleet',
        handler: (request, response) => servePanel(web, request, response, actions),
      }),
    )
    web.effect(() => {
      const followNames = (): void => void writeSshConfig(hub.machines).catch(warn)
      hub.machines.on('change', followNames)
      return () => void hub.machines.off('change', followNames)
    })
    owner.keep().catch(warn)
  })
}
