// The one way from the browser to the hub. Each feature serves its own methods through it.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-host-webserver'
import { faultOf } from '../../coded-error.ts'
import { HttpError } from '../../http-error.ts'
import { isRecord } from '../../machines/shape.ts'
import { trustedHosts } from '../later/trusted-hosts.ts'
import { checkLogin, isTrusted, readJson, sendJson } from './http.ts'
import { ROUTE } from './protocol.ts'

const MAX_TEXT_LENGTH = 16_384

/** `session` is open to the hosts that dsh's own sessions are open to; `settings`, to loopback only. */
export type Audience = 'session' | 'settings'

/** A request's fields, each checked as it is read. */
export class Input {
  readonly #fields: Record<string, unknown>
  /** Aborts when the browser no longer waits. */
  readonly signal: AbortSignal

  constructor(body: unknown, signal: AbortSignal) {
    if (!isRecord(body)) throw new HttpError(400, 'The request must be a JSON object.')
    this.#fields = body
    this.signal = signal
  }

  text(name: string): string {
    const value = this.#fields[name]
    if (typeof value === 'string' && value.length <= MAX_TEXT_LENGTH && !value.includes('\0')) {
      return value
    }
    throw new HttpError(400, `"${name}" must be text of at most ${MAX_TEXT_LENGTH} characters.`)
  }

  flag(name: string): boolean {
    const value = this.#fields[name]
    if (typeof value === 'boolean') return value
    throw new HttpError(400, `"${name}" must be true or false.`)
  }

  number(name: string): number {
    const value = this.#fields[name]
    if (typeof value === 'number') return value
    throw new HttpError(400, `"${name}" must be a number.`)
  }

  group(name: string): Input {
    return new Input(this.#fields[name], this.signal)
  }
}

/** The hub's side of an interface such as `SessionApi`. */
export type Methods<Api> = {
  [Name in keyof Api]: Api[Name] extends (input: never) => infer Result
    ? (input: Input) => Result | Promise<Result>
    : never
}

/** Serves each method for as long as `ctx` lives. `ctx` must have injected `webServer`. */
export function serveMethods(
  ctx: Context,
  audience: Audience,
  methods: Record<string, (input: Input) => unknown>,
): void {
  for (const [name, method] of Object.entries(methods)) {
    serveGuarded(ctx, audience, name, async (request, response, signal) => {
      if (request.method !== 'POST') throw new HttpError(405, 'Use POST.')
      sendJson(response, 200, await method(new Input(await readJson(request), signal)))
    })
  }
}

/** Serves `<ROUTE>/<name>` behind the guards. What `serve` throws is answered as a `Fault`. */
export function serveGuarded(
  ctx: Context,
  audience: Audience,
  name: string,
  serve: (request: IncomingMessage, response: ServerResponse, signal: AbortSignal) => Promise<void>,
): void {
  const handler = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const browserGone = new AbortController()
    response.on('close', () => response.writableEnded || browserGone.abort())
    try {
      if (!isTrusted(request, audience === 'session' ? trustedHosts(ctx) : [])) {
        throw new HttpError(403, 'This works only from dsh’s own page, opened at localhost.')
      }
      checkLogin(ctx, request)
      await serve(request, response, browserGone.signal)
    } catch (error) {
      if (response.headersSent) response.destroy()
      else sendJson(response, error instanceof HttpError ? error.status : 422, faultOf(error))
    }
  }
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: `${ROUTE}/${name}`, handler }))
}
