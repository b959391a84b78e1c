// /fleet is dsh's own page, in which our browser half shows Fleet. dsh would serve that at any
// address, but with no guard, and to be framed by any site.
import { once } from 'node:events'
import { get, type IncomingMessage, type ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import type { Context } from '@deepseek-ai/cordis'
import { faultOf } from '../../../coded-error.ts'
import { HttpError } from '../../../http-error.ts'
import { checkLogin, isTrusted, sendJson } from '../http.ts'
import { FLEET_PATH } from './protocol.ts'

export async function serveFleetPage(
  ctx: Context,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    if (!isTrusted(request)) throw new HttpError(403, 'Open /fleet on the hub itself.')
    checkLogin(ctx, request)
    if (request.method !== 'GET') throw new HttpError(405, 'Use GET.')
    if (request.url?.split('?')[0] === FLEET_PATH) await passOnDshPage(request, response)
    else response.writeHead(308, { location: FLEET_PATH }).end()
  } catch (error) {
    if (response.headersSent) response.destroy()
    else sendJson(response, error instanceof HttpError ? error.status : 502, faultOf(error))
  }
}

async function passOnDshPage(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { localAddress: host, localPort: port } = request.socket
  // With the browser's own headers, which hold its login on later versions of dsh.
  const asking = get({ host, port, path: '/', headers: request.headers, agent: false })
  const [page] = (await once(asking, 'response')) as [IncomingMessage]
  response.writeHead(page.statusCode ?? 502, {
    ...page.headers,
    'content-security-policy': [
      ...(page.headersDistinct['content-security-policy'] ?? []),
      "frame-ancestors 'none'",
    ].join(', '),
    'cache-control': 'no-store',
  })
  await pipeline(page, response)
}
