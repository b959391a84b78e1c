/**
 * Stands in for dsh's watcher of a project's skill folders, which sees only the hub's disk.
 * The versions that it compares ride along on other replies, so an unchanged step costs nothing.
 */
import { FileError } from '../../world/errors.ts'
import type { ListedEntry } from '../callers.ts'
import type { Workspace } from '../workspace.ts'
import { ROOT_MARKER, SKILL_FILE, SKILL_FOLDERS } from './probed-names.ts'

export class ProjectSkills {
  private readonly workspace: Workspace
  private readonly onChange: () => void
  private listings = new Map<string, ListedEntry[]>()
  private versions = new Map<string, string | undefined>()

  constructor(workspace: Workspace, onChange: () => void) {
    this.workspace = workspace
    this.onChange = onChange
  }

  listing(folder: string): ListedEntry[] | undefined {
    return this.listings.get(folder)
  }

  /** The files that define the skills last seen. */
  files(listings = this.listings): string[] {
    return [...listings.values()].flat().flatMap(({ name, type, ref }) => {
      if (type === 'directory') return [this.workspace.rules.join(ref.path, SKILL_FILE)]
      return name.endsWith('.md') ? [ref.path] : []
    })
  }

  /** A lone `name.md` does not ride along, so only `all` notices one that was changed in place. */
  async refresh(scope: 'all' | 'riding'): Promise<void> {
    const { rules, world } = this.workspace
    const root = await this.projectRoot()
    const folders = SKILL_FOLDERS.map((folder) => rules.join(root, folder))
    const files = this.files().filter(
      (file) => scope === 'all' || rules.basename(file) === SKILL_FILE,
    )
    const seen = await this.versionsOf([...folders, ...files])
    if (
      seen.every(
        ([path, version]) => this.versions.has(path) && this.versions.get(path) === version,
      )
    )
      return

    const present = seen.slice(0, folders.length).filter(([, version]) => version !== undefined)
    const listings = new Map(folders.map((folder): [string, ListedEntry[]] => [folder, []]))
    await Promise.all(
      present.map(async ([folder]) => listings.set(folder, await this.list(folder))),
    )
    const found = this.files(listings)
    if (found.length > 0) await world.files.prefetch(found)
    this.versions = new Map([...seen.slice(0, folders.length), ...(await this.versionsOf(found))])
    this.listings = listings
    this.onChange()
  }

  private async projectRoot(): Promise<string> {
    const { workspace } = this
    for (const folder of workspace.ancestors()) {
      if ((await this.versionOf(workspace.rules.join(folder, ROOT_MARKER))) !== undefined)
        return folder
    }
    return workspace.path
  }

  private async list(folder: string): Promise<ListedEntry[]> {
    const { files } = this.workspace.world
    return (await absentIfRefused(async () => files.listDir(await files.resolve(folder)))) ?? []
  }

  private versionsOf(paths: string[]): Promise<[string, string | undefined][]> {
    return Promise.all(
      paths.map(async (path): Promise<[string, string | undefined]> => [
        path,
        await this.versionOf(path),
      ]),
    )
  }

  private versionOf(path: string): Promise<string | undefined> {
    const { files } = this.workspace.world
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
