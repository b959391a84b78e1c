import { createHash } from 'node:crypto'
import {
  copyFileSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { removePath } from '../../local-files.ts'
import { packagedPath, packagedText } from '../../packaged.ts'
import { installedSpec, PACKAGE_NAME, profileFolder } from './profile.ts'

const COPY_NAME = new RegExp(`^${PACKAGE_NAME}-[0-9a-f]{12}$`)

/**
 * The package that this command runs from. A profile gets a copy of its own to install, because
 * pnpm goes back to the source on every later change, and npx's cache does not last.
 */
export class PackageCopy {
  readonly version: string
  /** Relative to a profile. It names the content, so that pnpm sees an upgrade as one. */
  readonly spec: string
  readonly #root = dirname(packagedPath('package.json'))
  readonly #files: string[]
  readonly #name: string

  constructor() {
    const manifest = JSON.parse(packagedText('package.json')) as {
      version: string
      files: string[]
    }
    const patterns = manifest.files.flatMap((pattern) => [pattern, `${pattern}/**`])
    this.#files = globSync(['package.json', 'LICENSE', ...patterns], { cwd: this.#root })
      .filter((file) => statSync(join(this.#root, file)).isFile())
      .sort()
    const hash = createHash('sha256')
    for (const file of this.#files) hash.update(file).update(readFileSync(join(this.#root, file)))
    this.version = manifest.version
    this.#name = `${PACKAGE_NAME}-${hash.digest('hex').slice(0, 12)}`
    this.spec = `file:${this.#name}`
  }

  placeIn(profile: string): void {
    const folder = join(profileFolder(profile), this.#name)
    if (existsSync(folder) && installedSpec(profile) === this.spec) return
    for (const file of this.#files) {
      mkdirSync(dirname(join(folder, file)), { recursive: true })
      copyFileSync(join(this.#root, file), join(folder, file))
    }
  }
}

export function removeUnusedCopies(profile: string): void {
  const folder = profileFolder(profile)
  const copies = readdirSync(folder).filter((name) => COPY_NAME.test(name))
  for (const name of copies) {
    if (!installedSpec(profile)?.endsWith(name)) removePath(join(folder, name))
  }
}
