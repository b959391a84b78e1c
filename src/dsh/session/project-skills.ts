/**
 * Stands in for dsh's watcher of a project's skill folders, which sees only the hub's disk.
 * The versions that it compares ride along on other replies, so an unchanged step costs nothing.
 */
import { setImmediate } from 'node:timers/promises'
import { FileError } from '../../world/errors.ts'
import type { DirEntry } from '../../world/files.ts'
import type { Workspace } from '../workspace.ts'
import { ROOT_MARKER, SKILL_FILE, SKILL_FOLDERS } from './probed-names.ts'

type Listings = ReadonlyMap<string, DirEntry[]>

export class ProjectSkills {
  readonly #workspace: Workspace
  readonly #onChange: () => void
  #listings: Listings = new Map()
  #versions = new Map<string, string | undefined>()

  constructor(workspace: Workspace, onChange: () => void) {
    this.#workspace = workspace
    this.#onChange = onChange
  }

  listing(folder: string): DirEntry[] | undefined {
    return this.#listings.get(folder)
  }

  /** The files that define the skills last seen. */
  files(listings = this.#listings): string[] {
    return [...listings.values()].flat().flatMap(({ name, type, ref }) => {
      if (type === 'directory') return [this.#workspace.rules.join(ref.path, SKILL_FILE)]
      return name.endsWith('.md') ? [ref.path] : []
    })
  }

  /**
   * List every folder that may turn out to hold the skills, before the project root is known,
   * so that it shares a round trip with finding the root.
   */
  async listAhead(): Promise<Listings> {
    if (this.#versions.size > 0) return new Map()
    // The folders' versions must be asked for first, or a change in between would go unseen.
    await setImmediate()
    const { rules } = this.#workspace
    const roots = this.#workspace.ancestors()
    return this.#list(roots.flatMap((root) => SKILL_FOLDERS.map((name) => rules.join(root, name))))
  }

  /** A lone `name.md` does not ride along, so only `all` notices one that was changed in place. */
  async refresh(scope: 'all' | 'riding', ahead: Listings = new Map()): Promise<void> {
    const { rules, world } = this.#workspace
    const root = await this.#projectRoot()
    const folders = SKILL_FOLDERS.map((folder) => rules.join(root, folder))
    const files = this.files().filter(
      (file) => scope === 'all' || rules.basename(file) === SKILL_FILE,
    )
    const seen = await this.#versionsOf([...folders, ...files])
    if (
      seen.every(
        ([path, version]) => this.#versions.has(path) && this.#versions.get(path) === version,
      )
    )
      return

    const listings = await this.#list(folders, ahead)
    const found = this.files(listings)
    if (found.length > 0) await world.files.prefetch(found)
    this.#versions = new Map([...seen.slice(0, folders.length), ...(await this.#versionsOf(found))])
    this.#listings = listings
    this.#onChange()
  }

  async #projectRoot(): Promise<string> {
    const workspace = this.#workspace
    for (const folder of workspace.ancestors()) {
      if ((await this.#versionOf(workspace.rules.join(folder, ROOT_MARKER))) !== undefined)
        return folder
    }
    return workspace.path
  }

  async #list(folders: string[], known?: Listings): Promise<Listings> {
    const { files } = this.#workspace.world
    const listed = folders.map(async (path): Promise<[string, DirEntry[]]> => [
      path,
      known?.get(path) ??
        (await absentIfRefused(() => files.listDir({ path, realPath: path }))) ??
        [],
    ])
    return new Map(await Promise.all(listed))
  }

  #versionsOf(paths: string[]): Promise<[string, string | undefined][]> {
    return Promise.all(
      paths.map(async (path): Promise<[string, string | undefined]> => [
        path,
        await this.#versionOf(path),
      ]),
    )
  }

  #versionOf(path: string): Promise<string | undefined> {
    const { files } = this.#workspace.world
    return absentIfRefused(async () => (await files.stat(await files.resolve(path)))?.version)
  }
}

/** An unreadable folder holds no skills, but a fault of the link says nothing about them. */
async function absentIfRefused<T>(look: () => Promise<T>): Promise<T | undefined> {
  try {
    return await look()
  } catch (error) {
    if (error instanceof FileError) return undefined
    throw error
  }
}
