import { connect, type Socket } from 'node:net'
import type { SshConnection } from '../ssh/connection.ts'
import type { World } from '../world/world.ts'
import { openLocal } from './local.ts'
import { proxySettingsFile, removeProxySettings, writeProxySettings } from './proxy-settings.ts'
import { httpProxy, splice } from './proxy.ts'
import { openReverse } from './reverse.ts'
import { forwardError, type Destination, type Route } from './route.ts'
import type { Opener, Opening } from './tunnel.ts'

/** How a route is opened on each connection. Only a proxy uses the secret. */
export function openerOf(world: World, route: Route, secret: string): Opener {
  return async (connection, isFirst) => {
    const machine = world.machine.name
    if (!connection.sharesNetwork) {
      throw forwardError(
        'forward-other-network',
        `${machine} has a network of its own, and ssh forwards only in that of its login. ` +
          "Add the host as a machine too, and forward from there to a published port or to this place's address.",
        { machine },
      )
    }
    if (route.kind === 'local') return openLocal(connection, machine, route, isFirst)
    if (route.kind === 'proxy') return openProxy(world, connection, route.port, secret)
    return openReverse(world, connection, route.port, (client) => splice(client, dial(route.to)))
  }
}

function dial(to: Destination): Socket {
  return connect({ ...('socket' in to ? { path: to.socket } : to), allowHalfOpen: true })
}

async function openProxy(
  world: World,
  connection: SshConnection,
  port: number,
  secret: string,
): Promise<Opening> {
  const file = await proxySettingsFile(world, port)
  const opening = await openReverse(world, connection, port, httpProxy(secret))
  await writeProxySettings(world, file, port, secret).catch(async (error: unknown) => {
    await opening.close()
    throw error
  })
  return {
    settingsFile: `~/${file}`,
    async close() {
      await opening.close()
      // A file that stays names a port where nothing listens.
      if (world.link.connection === connection)
        await removeProxySettings(world, file).catch(() => {})
    },
  }
}
