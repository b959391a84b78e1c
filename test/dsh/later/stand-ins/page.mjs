// What a later dsh's page asks for by path alone. Opening a path only says what it would open.
import { isAbsolute } from 'node:path'
import { json } from 'node:stream/consumers'

export const inject = ['webServer', 'fs', 'sessionQuery']

export function apply(ctx) {
  const serve = (path, answer) =>
    ctx.webServer.register({
      kind: 'exact',
      path,
      async handler(request, response) {
        const query = new URL(request.url, 'http://dsh').searchParams
        response.end(await answer(request, query).catch((error) => error.message))
      },
    })

  // dsh: packages/api/session-controller/src/media-references.ts at e43a8561
  serve('/api/file', async (_, query) => {
    if (!isAbsolute(query.get('path'))) return 'absolute path required'
    const target = await ctx.fs.resolve(query.get('path'), { signal: AbortSignal.timeout(60_000) })
    return (await ctx.fs.stat(target)) ? ctx.fs.readBytes(target, undefined, 1000) : 'not found'
  })

  // dsh: packages/host/open-in-app/src/index.ts at 3cbe0fbe
  serve('/open-in-app/open', async (request) => `opened ${(await json(request)).path}`)

  // dsh: packages/api/session-controller/src/index.ts at 01f8ec78
  ctx.provide('sessionController', { openWorkspacePath: async ({ path }) => `opened ${path}` })
  serve('/open-file', async (request) =>
    ctx.get('sessionController').openWorkspacePath(await json(request)),
  )

  serve('/show-session', async (_, query) => {
    return (await ctx.sessionQuery.observeSession(query.get('id'))).header.id
  })
}
