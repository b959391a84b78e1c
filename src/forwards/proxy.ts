/** An HTTP proxy that leads to the public internet, and nowhere else. */
import { hash, timingSafeEqual } from 'node:crypto'
import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { createServer, request as send, STATUS_CODES } from 'node:http'
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import { connect, type Socket } from 'node:net'
import { pipeline, type Duplex } from 'node:stream'
import { HttpError } from '../http-error.ts'
import { isPublicAddress } from './public-address.ts'

export const PROXY_USER = 'farhand'

/** The two things that the proxy asks of the network. */
export interface Internet {
  addressesOf(host: string): Promise<string[]>
  connect(addresses: string[], port: number): Socket
}

const REAL_INTERNET: Internet = {
  addressesOf: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  // Only to the addresses that were judged: a second look-up could give others.
  connect: (addresses, port) =>
    connect({
      host: 'judged',
      port,
      allowHalfOpen: true,
      autoSelectFamily: true,
      lookup(_host, _options, answer) {
        const all = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
        process.nextTick(answer, null, all)
      },
    }),
}

const CHALLENGE = 'Basic realm="farhand"'
const HOP_BY_HOP = /^(proxy-.*|connection|keep-alive|te|trailer|upgrade)$/

/** Gives the function that serves one connection. */
export function httpProxy(
  secret: string,
  internet: Internet = REAL_INTERNET,
): (client: Socket) => void {
  const credential = hash('sha256', btoa(`${PROXY_USER}:${secret}`), 'buffer')

  async function reach(request: IncomingMessage, url: URL | null): Promise<Socket> {
    const given = request.headers['proxy-authorization']?.replace(/^basic +/i, '') ?? ''
    if (!timingSafeEqual(hash('sha256', given, 'buffer'), credential)) {
      throw new HttpError(407, 'This proxy needs its credential.')
    }
    if (url?.protocol !== 'http:') throw new HttpError(400, 'Ask for an http URL, or use CONNECT.')
    const addresses = await internet.addressesOf(url.hostname.replace(/^\[(.*)\]$/, '$1'))
    if (!addresses.every((address) => isPublicAddress(address))) {
      throw new HttpError(403, `${url.hostname} is not on the public internet.`)
    }
    const server = internet.connect(addresses, Number(url.port || 80))
    await once(server, 'connect')
    return server
  }

  const proxy = createServer({ requestTimeout: 0 }, (request, response) => {
    const url = URL.parse(request.url ?? '')
    reach(request, url)
      .then((server) => relay(request, url!, server, response))
      .catch((error: unknown) => refuse(request.socket, error))
  }).on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => client.destroy())
    reach(request, URL.parse(`http://${request.url}`)).then(
      (server) => {
        client.write('HTTP/1.1 200 Connection established\r\n\r\n')
        server.write(head)
        splice(client, server)
      },
      (error: unknown) => refuse(client, error),
    )
  })
  return (client) => void proxy.emit('connection', client)
}

/** Joins two connections until both directions have ended, or either fails. */
export function splice(one: Duplex, other: Duplex): void {
  pipeline(one, other, () => {})
  pipeline(other, one, () => {})
}

function relay(request: IncomingMessage, url: URL, server: Socket, response: ServerResponse): void {
  const onward = send({
    createConnection: () => server,
    method: request.method,
    path: url.pathname + url.search,
    headers: { ...endToEnd(request), host: url.host },
  })
  response.on('close', () => server.destroy())
  onward.on('error', () => response.destroy())
  onward.on('response', (answer) => {
    // Node reads any three digits as a status, but throws rather than send one below 100.
    response.writeHead(answer.statusCode! < 100 ? 502 : answer.statusCode!, endToEnd(answer))
    pipeline(answer, response, () => {})
  })
  request.pipe(onward)
}

function endToEnd({ headers }: IncomingMessage): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)))
}

function refuse(client: Duplex, error: unknown): void {
  const status = error instanceof HttpError ? error.status : 502
  const body = `farhand: ${(error as Error).message || 'The host cannot be reached.'}\n`
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    ...(status === 407 ? [`Proxy-Authenticate: ${CHALLENGE}`] : []),
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ]
  client.resume().end(`${head.join('\r\n')}\r\n\r\n${body}`)
}
