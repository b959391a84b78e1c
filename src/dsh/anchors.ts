/** The anchors on the hub's disk. Their paths are defined in `anchor-path.ts`. */
import { mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { removePath, writePrivateFile } from '../local-files.ts'
import { farhandHome } from '../machines/state.ts'
import { anchorSegments, type Place } from './anchor-path.ts'

export interface Anchor extends Place {
  /** The hub folder that dsh knows as the workspace. */
  anchor: string
  /** The machine's name when the workspace was last opened, to name it once it is gone. */
  machineName: string
}

const NOTICE_FILE = 'AGENTS.md'

export class Anchors {
  readonly #home: string

  constructor(home: string = farhandHome()) {
    this.#home = home
  }

  /** Make the anchor for a remote directory, given by its real path, and return it. */
  create(machine: { id: string; name: string }, path: string): string {
    const place = { machineId: machine.id, path }
    const anchor = join(this.#root(), ...anchorSegments(place))
    if (isRetired(anchor)) removePath(anchor)
    mkdirSync(anchor, { recursive: true, mode: 0o700 })
    writePrivateFile(join(anchor, NOTICE_FILE), notice(machine.name, path))
    this.#writeRecord(place, machine.name)
    return anchor
  }

  /** So that a machine which is removed later is called by its last name. */
  rename(machineId: string, machineName: string): void {
    for (const anchor of this.list(machineId)) {
      if (anchor.machineName !== machineName) this.#writeRecord(anchor, machineName)
    }
  }

  /** Only for a workspace that no stored session is in. */
  remove({ machineId, path }: Place): void {
    const [machineFolder, tree] = anchorSegments({ machineId, path })
    for (const name of [tree, `${tree}.json`]) removePath(join(this.#root(), machineFolder, name))
  }

  /** Every anchor, or one machine's. Retired ones are included. */
  list(machineId?: string): Anchor[] {
    const root = this.#root()
    return readdirSync(root, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name }) => readdirSync(join(root, name)).map((file) => join(root, name, file)))
      .filter((file) => file.endsWith('.json'))
      .flatMap((file) => readRecord(file, root) ?? [])
      .filter((anchor) => machineId === undefined || anchor.machineId === machineId)
  }

  /**
   * Turn anchors into plain files, so that a dsh without the plugin can neither run nor write in
   * them; a deleted folder would simply be made again. `create` brings one back.
   */
  retire(machineId?: string): Anchor[] {
    const live = this.list(machineId).filter(({ anchor }) => !isRetired(anchor))
    for (const { anchor, machineName, path } of live) {
      mkdirSync(anchor, { recursive: true, mode: 0o700 })
      removePath(join(anchor, NOTICE_FILE))
      // Anything else was written while the plugin was missing, and may be someone's work.
      if (readdirSync(anchor).length > 0) renameSync(anchor, `${anchor}.kept-${Date.now()}`)
      else removePath(anchor)
      writePrivateFile(anchor, notice(machineName, path))
    }
    return live
  }

  #writeRecord({ machineId, path }: Place, machineName: string): void {
    const [machineFolder, tree] = anchorSegments({ machineId, path })
    const record = JSON.stringify({ version: 1, machineId, machineName, path })
    writePrivateFile(join(this.#root(), machineFolder, `${tree}.json`), `${record}\n`)
  }

  /** dsh compares workspaces by their real paths. */
  #root(): string {
    const root = join(this.#home, 'workspaces')
    mkdirSync(root, { recursive: true, mode: 0o700 })
    return realpathSync.native(root)
  }
}

function isRetired(anchor: string): boolean {
  return statSync(anchor, { throwIfNoEntry: false })?.isFile() === true
}

function readRecord(file: string, root: string): Anchor | undefined {
  try {
    const { machineId, machineName, path } = JSON.parse(readFileSync(file, 'utf8')) as Anchor
    return {
      machineId,
      machineName,
      path,
      anchor: join(root, ...anchorSegments({ machineId, path })),
    }
  } catch {
    // Routing needs only the anchor's path, and opening the workspace writes the record again.
    return undefined
  }
}

/** With the plugin, the anchor is never read, so only a dsh without it shows this to the model. */
function notice(machineName: string, path: string): string {
  return `# Stop: this is not the project

This empty folder stands for ${JSON.stringify(path)} on the machine ${JSON.stringify(machineName)}.
The dsh-farhand plugin, which takes your tools there, is not loaded, so they would act on the wrong
computer. Run no command and change no file. Tell the user to run \`farhand setup\` and restart dsh,
or to delete this workspace.
`
}
