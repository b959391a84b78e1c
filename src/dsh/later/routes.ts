/**
 * Puts a check in front of one of dsh's own web routes. Not through `register`, which dsh may have
 * called before this plugin loads.
 *
 * dsh: packages/host/webserver/src/index.ts at 032cd273
 */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import { HttpError } from '../../http-error.ts'
import { wrap } from '../routers/intercept.ts'
import { checkLogin, sendJson } from '../web/http.ts'

/** From 0.2.2-rc.3 the one who has logged in follows the response. */
type Handler = (request: IncomingMessage, response: ServerResponse, ...rest: unknown[]) => unknown

/** `serve` is dsh's own handler. A thrown `HttpError` is the answer. */
export type Check = (
  request: IncomingMessage,
  serve: (request: IncomingMessage) => unknown,
) => Promise<unknown>

interface Router {
  match?: (pathname: string) => { handler?: Handler } | undefined
}

export function checkRoutes(ctx: Context, checks: Map<string, Check>): void {
  const checked =
    (check: Check, handler: Handler): Handler =>
    async (request, response, ...rest) => {
      try {
        checkLogin(ctx, request)
        await check(request, (passed) => handler(passed, response, ...rest))
      } catch (error) {
        if (!(error instanceof HttpError)) throw error
        sendJson(response, error.status, { code: 'bad-request', message: error.message })
      }
    }
  wrap<Router>(ctx, 'webServer', ({ match }) =>
    match
      ? {
          match(pathname) {
            const [route, check] = [match(pathname), checks.get(pathname)]
            return route?.handler && check
              ? { ...route, handler: checked(check, route.handler) }
              : route
          },
        }
      : {},
  )
}
