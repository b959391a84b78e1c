/**
 * This folder holds what only versions of dsh after 0.1.0-rc.8 need. Each file names the source that
 * it answers, in deepseek-ai/deepseek-harness. On a dsh without that feature it does nothing.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Callers } from '../callers.ts'
import { fromItsMachine, IMAGE_ROUTE } from './images.ts'
import { OPEN_FOLDER_ROUTE, refuseOpenIn } from './open-in.ts'
import { PathOwners } from './path-owners.ts'
import { followRefreshedContexts } from './refreshed-contexts.ts'
import { checkRoutes } from './routes.ts'
import { followScripts } from './scripts.ts'
import { followSidebar } from './sidebar.ts'
import { pinWorkingDirectory } from './working-directory.ts'

export function followLaterVersions(ctx: Context, callers: Callers): void {
  const owners = new PathOwners(ctx)
  checkRoutes(
    ctx,
    new Map([
      [OPEN_FOLDER_ROUTE, refuseOpenIn(ctx, callers.hub, owners)],
      [IMAGE_ROUTE, fromItsMachine(callers, owners)],
    ]),
  )
  followRefreshedContexts(ctx)
  followScripts(ctx, callers)
  followSidebar(ctx, callers)
  pinWorkingDirectory(ctx, callers)
}
