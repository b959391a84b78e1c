import type { RemoteProcess, SpawnSpec } from '../processes.ts'
import type { World } from '../world.ts'

/** What dsh's grep and glob spawn. `ripgrepArgs` is their argv without the program. */
export function spawnSearch(
  world: World,
  ripgrepArgs: readonly string[],
  spec: SpawnSpec,
): RemoteProcess {
  return world.processes.spawn({ ...spec, argv: ['rg', ...ripgrepArgs] })
}
