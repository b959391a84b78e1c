// The panel's route under a stand-in for a later dsh, whose web server has a login.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { test } from 'node:test'
import { servePanel } from '../../../src/dsh/panel/route.ts'

test('where dsh has a login, neither the page nor an action answers without it', async (t) => {
  const requestRejection = ({ headers }: IncomingMessage) => (headers.cookie ? undefined : 401)
  const ctx = { get: () => ({ requestRejection }) }
  const invite = t.mock.fn(async () => ({}))
  const server = createServer((request, response) => {
    void servePanel(ctx as never, request, response, { invite } as never)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/fleet`
  async function statuses(login: object) {
    const headers = { 'content-type': 'application/json', ...login }
    const page = await fetch(base, { headers })
    const action = await fetch(`${base}/api/invite`, { method: 'POST', headers, body: '{}' })
    return [page.status, action.status, invite.mock.callCount()]
  }
  assert.deepEqual(await statuses({}), [401, 401, 0])
  assert.deepEqual(await statuses({ cookie: 'dsh=1' }), [200, 200, 1])
})
