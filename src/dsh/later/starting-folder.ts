/**
 * A later dsh's headless runner takes its workspace from `resolve('.')`. The stock answer is the
 * folder that dsh was launched in, so the task would run on the hub.
 *
 * dsh: packages/bundle/headless/src/index.ts at 16ece345
 */
import type { FileSystem } from '@deepseek-ai/dsh-fs'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import type { Route } from '../routers/intercept.ts'

export function fromStartingAnchor(hub: Hub, stock: FileSystem): Route | undefined {
  const cwd = process.cwd()
  const place = placeOf(cwd)
  const resolve: FileSystem['resolve'] = (path, options) => stock.resolve(path, { cwd, ...options })
  return place && { provider: { resolve }, machineName: () => hub.nameOf(place.machineId) }
}
