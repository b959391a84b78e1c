/**
 * A later dsh's "Open in…" hands a path to a program on the hub, and does not say which session it
 * came from. For a remote one that would open the anchor, or a hub file that has the same path.
 */
import type { IncomingMessage, ServerResponse } from 'node:http'
import { Readable } from 'node:stream'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-workspace'
import type { Hub } from '../hub.ts'
import { checkLogin, HttpError, readJson, sendJson } from '../web/http.ts'
import { relativeWithin } from '../workspace.ts'
import { wrap } from './intercept.ts'

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown

interface Router {
  match?: (pathname: string) => { handler: Handler } | undefined
}

interface FileOpener {
  openWorkspacePath?: (request: { path: string }, ...rest: unknown[]) => Promise<unknown>
}

const FOLDER_ROUTE = '/open-in-app/open'

export function refuseOpenIn(ctx: Context, hub: Hub): void {
  const check = (path: unknown): void => {
    const machineId = typeof path === 'string' ? machineOf(ctx, hub, path) : undefined
    if (machineId === undefined) return
    const name = hub.nameOf(machineId)
    throw new HttpError(409, `That is on ${name}, so a program on this computer cannot open it.`)
  }

  wrap<FileOpener>(ctx, 'sessionController', ({ openWorkspacePath: open }) =>
    open
      ? {
          async openWorkspacePath(request, ...rest) {
            check(request.path)
            return open(request, ...rest)
          },
        }
      : {},
  )

  const checked =
    (open: Handler): Handler =>
    async (request, response) => {
      try {
        checkLogin(ctx, request)
        const body = await readJson(request)
        check((body as { path?: unknown } | null)?.path)
        const { headers, method, url, socket } = request
        const unread = Readable.from([Buffer.from(JSON.stringify(body))])
        await open(Object.assign(unread, { headers, method, url, socket }) as never, response)
      } catch (error) {
        if (!(error instanceof HttpError)) throw error
        sendJson(response, error.status, { code: 'bad-request', message: error.message })
      }
    }
  // Not `register`, which dsh may have called before this plugin loads.
  wrap<Router>(ctx, 'webServer', ({ match }) =>
    match
      ? {
          match(pathname) {
            const route = match(pathname)
            if (pathname !== FOLDER_ROUTE || !route) return route
            return { ...route, handler: checked(route.handler) }
          },
        }
      : {},
  )
}

/** The nearest workspace around a true path decides. In a tie, refusing is the lesser harm. */
function machineOf(ctx: Context, hub: Hub, path: string): string | undefined {
  const anchored = hub.placeOf(path)
  if (anchored) return anchored.machineId
  const around = (ctx.get('workspaceRegistry')?.list() ?? [])
    .map((row) => hub.placeOf(row.path) ?? { machineId: undefined, path: row.path })
    .filter((workspace) => relativeWithin(workspace.path, path) !== undefined)
  const nearest = Math.max(...around.map((workspace) => workspace.path.length))
  return around.find((each) => each.machineId && each.path.length === nearest)?.machineId
}
