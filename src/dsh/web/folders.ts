// A machine's folders and files, for the picker and for clicks in a session.
import { statSync } from 'node:fs'
import { MachineError } from '../../machines/machine.ts'
import type { World } from '../../world/world.ts'
import { rulesOf } from '../anchor-path.ts'
import { absolutePath, type Hub } from '../hub.ts'
import { Workspace } from '../workspace.ts'
import type { Listing, Preview } from './protocol.ts'

const MAX_FOLDERS = 100_000
const MAX_RECENT_PLACES = 4
const MAX_PREVIEW_BYTES = 256 * 1024
const MAX_PREVIEW_NAMES = 2000

const byName = new Intl.Collator('en', { numeric: true }).compare

/** One round trip. */
export async function listFolders(
  world: World,
  typed: string,
  signal: AbortSignal,
): Promise<Listing> {
  const { home } = await world.connect(signal)
  const path = absolutePath(home, typed)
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
  if (!rules.isAbsolute(parent)) throw new Error(`"${parent}" is not an absolute path.`)
  if (/^\.{0,2}$/.test(name.trim()) || name.includes('/') || name.includes(rules.sep)) {
    throw new MachineError(`"${name}" cannot name a folder: give one name, with no slash.`, {
      kind: 'bad-folder-name',
    })
  }
  await world.files.makeDir(rules.join(parent, name))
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

/** `clicked` is a remote path, or a relative one that dsh has joined onto the session's anchor. */
export async function preview(
  hub: Hub,
  cwd: string,
  clicked: string,
  signal: AbortSignal,
): Promise<Preview> {
  const workspace = Workspace.at(hub, cwd)
  if (!workspace) throw new Error('This session is not on a remote machine.')
  const { files, machine } = workspace.world
  const path = workspace.resolve(clicked)
  const file = await files.resolve(path, { signal })
  const info = await files.stat(file, signal)
  if (!info) throw new Error(`${path} does not exist on ${machine.name}.`)
  const shown = { machine: machine.name, path }

  if (info.type === 'directory') {
    const { entries } = await files.listNames(path, signal)
    const names = entries.map(({ name, directory }) => (directory ? `${name}/` : name)).sort(byName)
    const text = names.slice(0, MAX_PREVIEW_NAMES).join('\n')
    return { ...shown, text, truncated: names.length > MAX_PREVIEW_NAMES }
  }
  const bytes = await files.readByteRange(file, { offset: 0, length: MAX_PREVIEW_BYTES }, signal)
  if (bytes.includes(0)) return { ...shown, text: undefined, truncated: false }
  return {
    ...shown,
    text: new TextDecoder().decode(bytes),
    truncated: (info.size ?? 0) > bytes.length,
  }
}
