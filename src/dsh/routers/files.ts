/** `ctx.fs` for remote sessions. */
import type { Context } from '@deepseek-ai/cordis'
import type { FileSystem } from '@deepseek-ai/dsh-fs'
import type { Callers } from '../callers.ts'
import { LaterFileSystem } from '../later/file-system.ts'
import { fromStartingAnchor } from '../later/starting-folder.ts'
import { PathFinder, type ResolveOptions } from './find-path.ts'
import { intercept } from './intercept.ts'
import { locate } from './targets.ts'

export function routeFiles(ctx: Context, callers: Callers): void {
  const finder = new PathFinder(ctx)
  intercept<FileSystem>(ctx, 'fs', (args, stock, _, config) => {
    const caller = callers.current([(args[1] as ResolveOptions | undefined)?.cwd, args[0]])
    const where = args.map(locate).find(Boolean)
    if (!caller && !where)
      return args[0] === '.' ? fromStartingAnchor(callers.hub, stock) : undefined
    const machineId = where?.on === 'machine' ? where.machineId : caller?.workspace.machineId
    return {
      provider: new LaterFileSystem({ ctx, callers, caller, stock, config, finder }),
      machineName: () => callers.hub.nameOf(machineId ?? 'a remote machine'),
    }
  })
}
