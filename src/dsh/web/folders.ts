// A machine's folders, for the picker.
import { statSync } from 'node:fs'
import { HttpError } from '../../http-error.ts'
import { pathOn } from '../../link/facts.ts'
import type { World } from '../../world/world.ts'
import { rulesOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import { parseFolderName } from './folder-name.ts'
import type { Listing } from './protocol.ts'

const MAX_FOLDERS = 100_000
const MAX_RECENT_PLACES = 4

export const byName = new Intl.Collator('en', { numeric: true }).compare

/** One round trip. */
export async function listFolders(
  world: World,
  typed: string,
  signal: AbortSignal,
): Promise<Listing> {
  const path = pathOn(await world.connect(signal), typed)
  const { entries } = await world.files.listNames(path, signal)
  const folders = entries.filter(({ directory }) => directory).map(({ name }) => name)
  return {
    path,
    folders: folders.slice(0, MAX_FOLDERS).sort(byName),
    truncated: folders.length > MAX_FOLDERS,
  }
}

export async function makeFolder(world: World, parent: string, name: string): Promise<void> {
  const rules = rulesOf(parent)
  if (!rules.isAbsolute(parent)) throw new HttpError(400, `"${parent}" is not an absolute path.`)
  await world.files.makeDir(rules.join(parent, parseFolderName(parent, name)))
}

/** Opening a workspace rewrites a file in its anchor, so the anchors' times give the order. */
export function recentPlaces(hub: Hub, machineId: string): string[] {
  return hub.anchors
    .list(machineId)
    .map(({ anchor, path }) => ({
      path,
      at: statSync(anchor, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }))
    .sort((a, b) => b.at - a.at)
    .slice(0, MAX_RECENT_PLACES)
    .map(({ path }) => path)
}
