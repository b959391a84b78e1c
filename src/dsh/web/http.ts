// dsh guards only its own API, and lets that take 160 MB a request. Our routes bring these guards.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import { HttpError } from '../../http-error.ts'
import { readAtMost } from '../../read-at-most.ts'

const MAX_BODY_BYTES = 1024 * 1024
const LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/

/**
 * Whether a request comes from dsh's own page. The Host check stops DNS rebinding, and the other
 * two stop another site's scripts and forms. A trusted host with no port matches every port.
 */
export function isTrusted(request: IncomingMessage, trustedHosts: readonly string[] = []): boolean {
  const { host = '', origin, 'sec-fetch-site': site } = request.headers
  const own = URL.parse(`http://${host}`)
  if (!own || site === 'cross-site') return false
  if (origin !== undefined && URL.parse(origin)?.host !== own.host) return false
  const spellings = [own.hostname, `${own.hostname}:${own.port || 80}`]
  return (
    LOOPBACK_HOST.test(own.hostname) ||
    trustedHosts.some((trusted) => spellings.includes(trusted.toLowerCase()))
  )
}

/** Later versions of dsh have a login, which they leave to a plugin's routes to check. */
export function checkLogin(ctx: Context, request: IncomingMessage): void {
  const connection = ctx.get('connection') as
    { requestRejection?: (request: IncomingMessage) => number | undefined } | undefined
  if (!connection) throw new HttpError(503, 'dsh is still starting: try again in a moment.')
  const status = connection.requestRejection?.(request)
  if (status === undefined) return
  throw new HttpError(status, 'Open the address that dsh web printed, then try again.')
}

export async function readJson(request: IncomingMessage): Promise<unknown> {
  const tooLarge = new HttpError(413, 'The request is larger than 1 MiB.')
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new HttpError(415, 'The content type must be application/json.')
  }
  // Destroying the request would take the socket, and the refusal with it.
  const body = await readAtMost(request.iterator({ destroyOnReturn: false }), MAX_BODY_BYTES)
  if (!body) throw tooLarge
  try {
    return JSON.parse(body.toString())
  } catch {
    throw new HttpError(400, 'The request is not valid JSON.')
  }
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  // Discard what is left of a refused body, so that its sender gets to read the answer.
  response.req.resume()
  response.writeHead(status, {
    'content-type': 'application/json',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  })
  response.end(JSON.stringify(value ?? null))
}
