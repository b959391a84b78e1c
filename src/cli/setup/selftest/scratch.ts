/** The self-test's folder on the machine, seen from the side: over a connection that is not dsh's. */
import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { PlatformPath } from 'node:path'
import { Anchors, type Anchor } from '../../../dsh/anchors.ts'
import { powershellArgv } from '../../../exec/target.ts'
import type { Facts } from '../../../link/facts.ts'
import type { World } from '../../../world/world.ts'

export const SEED_FILE = 'seed.txt'

export class Scratch {
  readonly world: World
  readonly facts: Facts
  /** Unguessable, so that only the real file can have given it. */
  readonly word = randomBytes(8).toString('hex')
  /** In the home folder, because any mode but read-only may write in the temporary ones. */
  readonly root: string
  readonly workspace: string
  readonly #rules: PlatformPath

  constructor(world: World, facts: Facts) {
    this.world = world
    this.facts = facts
    this.#rules = facts.system.paths
    this.root = this.#rules.join(facts.home, `farhand-selftest-${randomBytes(4).toString('hex')}`)
    this.workspace = this.#rules.join(this.root, 'workspace')
  }

  pathOf(name: string): string {
    return this.#rules.join(this.workspace, name)
  }

  async create(): Promise<void> {
    const { files } = this.world
    const policy = { mode: 'danger-full-access', root: this.root } as const
    const seed = await files.resolve(this.pathOf(SEED_FILE))
    await files.writeText(seed, `${this.word}\n`, { kind: 'createIfAbsent' }, policy)
  }

  /** Nothing, if there is no such file. */
  async read(name: string): Promise<string | undefined> {
    const { files } = this.world
    this.world.beginStep()
    const file = await files.resolve(this.pathOf(name))
    return (await files.stat(file)) && files.readText(file)
  }

  /** As when the machine is this computer, or the home folder is on a share. */
  get isOnHubToo(): boolean {
    return existsSync(this.pathOf(SEED_FILE))
  }

  /** The hub folder that dsh has for the workspace. Its path is the real one, which links may change. */
  anchor(): Anchor | undefined {
    const name = this.#rules.basename(this.root)
    return new Anchors().list(this.world.machine.id).find(({ path }) => path.includes(name))
  }

  async remove(): Promise<void> {
    const anchor = this.anchor()
    if (anchor !== undefined) new Anchors().remove(anchor)
    const argv =
      this.facts.system.name === 'windows'
        ? powershellArgv('pwsh', 'Remove-Item -Recurse -Force -LiteralPath $env:FOLDER')
        : ['rm', '-rf', this.root]
    const options = { cwd: this.facts.home, env: { FOLDER: this.root } }
    const { exitCode, stderr } = await this.world.processes.run(argv, options)
    if (exitCode !== 0) throw new Error(`${this.root} is left: ${stderr.toString().trim()}`)
  }
}
