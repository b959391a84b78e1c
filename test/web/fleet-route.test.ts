// /fleet under a stand-in for a later dsh, whose web server has a login.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { test } from 'node:test'
import { serveFleetPage } from '../../src/dsh/web/fleet/page.ts'

test('where dsh has a login, the page needs it, and keeps dsh’s own policy', async (t) => {
  const requestRejection = ({ headers }: IncomingMessage) => (headers.cookie ? undefined : 401)
  const ctx = { get: () => ({ requestRejection }) }
  const server = createServer((request, response) => {
    if (request.url !== '/') return void serveFleetPage(ctx as never, request, response)
    const status = requestRejection(request) ?? 200
    response.writeHead(status, { 'content-security-policy': "img-src 'self'" }).end('dsh')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/fleet`

  assert.equal((await fetch(url)).status, 401)
  const page = await fetch(url, { headers: { cookie: 'dsh=1' } })
  assert.deepEqual(
    [page.status, await page.text(), page.headers.get('content-security-policy')],
    [200, 'dsh', "img-src 'self', frame-ancestors 'none'"],
  )
})
