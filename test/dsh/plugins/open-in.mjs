// The two ways in which a later dsh opens a path on the hub. Both only say what they would open.
import { json } from 'node:stream/consumers'

export const inject = ['webServer']

export function apply(ctx) {
  const controller = { openWorkspacePath: async ({ path }) => `opened ${path}` }
  ctx.provide('sessionController', controller)
  const serve = (route, open) =>
    ctx.webServer.register({
      kind: 'exact',
      path: route,
      handler: async (request, response) =>
        response.end(await open(await json(request)).catch(String)),
    })
  serve('/open-in-app/open', controller.openWorkspacePath)
  serve('/open-file', (request) => controller.openWorkspacePath(request))
}
