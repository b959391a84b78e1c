/** The page holds no data. That comes from JSON POSTs, which another site can neither send nor read. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import { isRecord } from '../../machines/machine.ts'
import { packagedText } from '../../packaged.ts'
import { checkLogin, HttpError, isTrusted, readJson, sendJson } from '../web/http.ts'
import type { PanelActions } from './actions.ts'

const FILES = new Map([
  ['/fleet', { path: 'src/dsh/panel/page/index.html', type: 'text/html' }],
  ['/fleet/panel.css', { path: 'src/dsh/panel/page/panel.css', type: 'text/css' }],
  ['/fleet/panel.js', { path: 'dist/panel.js', type: 'text/javascript' }],
])

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  'img-src data:',
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

export async function servePanel(
  ctx: Context,
  request: IncomingMessage,
  response: ServerResponse,
  actions: PanelActions,
): Promise<void> {
  try {
    if (!isTrusted(request)) throw new HttpError(403, 'Open /fleet on the hub itself.')
    checkLogin(ctx, request)
    const path = (request.url ?? '').replace(/\/?(\?.*)?$/, '')
    const file = FILES.get(path)
    if (file && request.method === 'GET') return sendFile(response, file)
    const name = path.replace('/fleet/api/', '')
    if (!Object.hasOwn(actions, name)) throw new HttpError(404, 'There is no such page.')
    if (request.method !== 'POST') throw new HttpError(405, 'Use POST.')
    const fields = await readJson(request)
    if (!isRecord(fields)) throw new HttpError(400, 'The request must be a JSON object.')
    sendJson(response, 200, await actions[name as keyof PanelActions](fields))
  } catch (error) {
    const status = error instanceof HttpError ? error.status : 400
    sendJson(response, status, { error: (error as Error).message })
  }
}

function sendFile(response: ServerResponse, file: { path: string; type: string }): void {
  const body = packagedText(file.path)
  response.writeHead(200, {
    'content-type': `${file.type}; charset=utf-8`,
    'content-security-policy': CONTENT_POLICY,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  })
  response.end(body)
}
