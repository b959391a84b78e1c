/**
 * The only thing that a relay publishes: HTTPS that ends on the hub, with the join routes alone.
 * Every caller seems to come from loopback, so limits are by token, never by address.
 */
import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { HttpError } from '../http-error.ts'
import { settlesWithin } from '../link/waiting.ts'
import type { TlsIdentity } from './certificate.ts'
import type { Desk } from './desk.ts'
import { refusalScript } from './join-scripts.ts'
import type { JoinServer } from './keepers.ts'

const MAX_BODY_BYTES = 4096
const MAX_CONNECTIONS = 600
const PATIENCE_MS = 10_000
const LAST_WORDS_MS = 1000

export async function startJoinServer(tls: TlsIdentity, desk: Desk): Promise<JoinServer> {
  const options = {
    ...tls,
    maxHeaderSize: MAX_BODY_BYTES,
    handshakeTimeout: PATIENCE_MS,
    headersTimeout: PATIENCE_MS,
    requestTimeout: PATIENCE_MS,
    connectionsCheckingInterval: PATIENCE_MS / 2,
  }
  const server = createServer(options, (request, response) => void answer(request, response, desk))
  server.maxConnections = MAX_CONNECTIONS
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      await settlesWithin(once(server.close(), 'close'), LAST_WORDS_MS)
      server.closeAllConnections()
    },
  }
}

async function answer(request: IncomingMessage, response: ServerResponse, desk: Desk) {
  const [, token = '', route] = /^\/([^/]+)\/([^/]+)\/?$/.exec(request.url ?? '') ?? []
  const gone = new AbortController()
  response.on('close', () => gone.abort())

  async function dispatch(): Promise<string> {
    switch (`${request.method} ${route}`) {
      case 'GET join':
        return desk.script(token, 'posix')
      case 'GET join.ps1':
        return desk.script(token, 'windows')
      case 'POST enrol':
        return desk.enrol(token, await readForm(request), gone.signal)
      case 'POST wait':
        return desk.wait(token, await readForm(request), gone.signal)
      case 'POST confirm':
        return desk.confirm(token, await readForm(request))
      default:
        throw new HttpError(404, 'There is nothing at this address. Copy the whole invitation.')
    }
  }

  try {
    send(response, 200, await dispatch())
  } catch (error) {
    // A refusal is final. With no answer, the machine asks again and finds the next owner.
    if (desk.isClosing) return void response.destroy()
    // Other errors can name paths on the hub.
    const { status, message } =
      error instanceof HttpError ? error : new HttpError(500, 'The hub could not save the request.')
    send(response, status, request.method === 'GET' ? refusalScript(message) : `refused ${message}`)
  }
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) {
    throw new HttpError(413, `A request must state its length, of ${MAX_BODY_BYTES} bytes at most.`)
  }
  return new URLSearchParams(Buffer.concat(await request.toArray()).toString())
}

function send(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, {
    'content-type': 'text/plain; charset=utf-8',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    connection: 'close',
  })
  response.end(body)
}
