/**
 * From 0.1.5 the images in an answer are fetched from `/api/file?path=…`, which reads them through
 * `ctx.fs` with no session calling.
 *
 * dsh: packages/api/session-controller/src/media-references.ts at e43a8561
 */
import { HttpError } from '../../http-error.ts'
import type { Callers } from '../callers.ts'
import type { PathOwners } from './path-owners.ts'
import type { Check } from './routes.ts'

export const IMAGE_ROUTE = '/api/file'

export function fromItsMachine(callers: Callers, owners: PathOwners): Check {
  return async (request, serve) => {
    const path = new URL(request.url ?? '', 'http://hub').searchParams.get('path')
    const [anchor, ...others] = path ? owners.of(path) : []
    if (others.length > 0) throw new HttpError(409, 'That path is in use on several computers.')
    return callers.duringRequest(anchor, () => serve(request))
  }
}
