/**
 * A later dsh's "Open in…" hands a path to a program on the hub. For a remote one that would open the
 * anchor, or a hub file that has the same path.
 *
 * dsh: packages/host/open-in-app/src/index.ts at 3cbe0fbe
 * dsh: packages/api/session-controller/src/index.ts at 01f8ec78
 */
import { Readable } from 'node:stream'
import type { Context } from '@deepseek-ai/cordis'
import { HttpError } from '../../http-error.ts'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import { surround } from '../routers/intercept.ts'
import { readJson } from '../web/http.ts'
import type { PathOwners } from './path-owners.ts'
import type { Check } from './routes.ts'

export const OPEN_FOLDER_ROUTE = '/open-in-app/open'

/** Guards the opening of files, and returns the check for that of folders. */
export function refuseOpenIn(ctx: Context, hub: Hub, owners: PathOwners): Check {
  const check = (request: unknown): void => {
    const path = (request as { path?: unknown } | null)?.path
    const place = typeof path === 'string' && placeOf(owners.of(path).find(Boolean))
    if (!place) return
    const name = hub.nameOf(place.machineId)
    throw new HttpError(409, `That is on ${name}, so a program on this computer cannot open it.`)
  }
  const checkFile = async ([request]: unknown[], open: () => unknown): Promise<unknown> => {
    check(request)
    return open()
  }
  surround(ctx, 'sessionController', checkFile, 'openWorkspacePath')

  return async (request, serve) => {
    const body = await readJson(request)
    check(body)
    const { headers, method, url, socket } = request
    const unread = Readable.from([Buffer.from(JSON.stringify(body))])
    return serve(Object.assign(unread, { headers, method, url, socket }) as never)
  }
}
