/** `ctx.fs` for remote sessions. */
import type { Context } from '@deepseek-ai/cordis'
import type { FileSystem } from '@deepseek-ai/dsh-fs'
import type { Callers } from '../callers.ts'
import { PathFinder, type ResolveOptions } from './find-path.ts'
import { intercept, type Route } from './intercept.ts'
import { RemoteFileSystem } from './remote-file-system.ts'
import { locate } from './targets.ts'

export function routeFiles(ctx: Context, callers: Callers): void {
  const finder = new PathFinder(ctx)
  intercept<FileSystem>(ctx, 'fs', (args, stock) => {
    const caller = callers.current([(args[1] as ResolveOptions | undefined)?.cwd, args[0]])
    const where = args.map(locate).find(Boolean)
    if (!caller && !where) return args[0] === '.' ? fromStartingAnchor(callers, stock) : undefined
    const machineId = where?.on === 'machine' ? where.machineId : caller?.workspace.machineId
    return {
      provider: new RemoteFileSystem({ ctx, callers, caller, stock, finder }),
      machineName: () => callers.hub.nameOf(machineId ?? 'a remote machine'),
    }
  })
}

/**
 * A later dsh's headless runner takes its workspace from `resolve('.')`. The stock answer is the
 * folder that dsh was launched in, so the task would run on the hub.
 */
function fromStartingAnchor({ hub }: Callers, stock: FileSystem): Route | undefined {
  const cwd = process.cwd()
  const place = hub.placeOf(cwd)
  const resolve = (path: string, options?: ResolveOptions) =>
    stock.resolve(path, { cwd, ...options })
  return place && { provider: { resolve }, machineName: () => hub.nameOf(place.machineId) }
}
