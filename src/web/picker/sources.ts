import type { Listing } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import type { Workspaces } from '../shell.ts'
import { inside } from './typed-path.ts'

/** The folders of one computer. Paths are as typed, and may start with `~`. */
export interface FolderSource {
  list(path: string, signal: AbortSignal): Promise<Listing>
  create(parent: string, name: string): Promise<unknown>
  /** The hub path that dsh should adopt as the workspace. */
  choose(path: string, signal: AbortSignal): Promise<string>
}

export function remoteFolders(id: string): FolderSource {
  return {
    list: (path, signal) => call('listFolders', { id, path }, signal),
    create: (parent, name) => call('makeFolder', { id, parent, name }),
    choose: (path, signal) => call('addWorkspace', { id, path }, signal),
  }
}

export function localFolders(workspaces: Workspaces, home: string): FolderSource {
  const list: FolderSource['list'] = async (typed, signal) => {
    const absolute = typed.replace(/^~([\\/]|$)/, () => inside(home))
    const { path, entries, truncated } = await workspaces.listDirectory(absolute, signal)
    return { path, folders: entries.map(({ name }) => name), truncated }
  }
  return {
    list,
    create: (parent, name) => workspaces.createDirectory(parent, name),
    choose: async (path, signal) => (await list(path, signal)).path,
  }
}
