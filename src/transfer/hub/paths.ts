import { lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import paths, { basename, dirname, join, normalize, resolve, sep } from 'node:path'
import { toText, type Bytes } from '../../bytes.ts'
import { farhandHome } from '../../machines/state.ts'
import type { Ground } from '../../world/policy.ts'

const MAX_LINK_HOPS = 40

/** The real path, with forward slashes, of a path on the hub that need not exist. */
export function realHubPath(path: string, hops: number = 0): string {
  try {
    return realpathSync.native(path).replaceAll(sep, '/')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || hops > MAX_LINK_HOPS) throw error
    if (dirname(path) === path) throw error
  }
  const parent = realHubPath(dirname(path), hops)
  const real = join(parent, basename(path))
  if (!lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink())
    return real.replaceAll(sep, '/')
  return realHubPath(resolve(parent, readlinkSync(real)), hops + 1)
}

/** The hub as a place to be fenced, with paths as its system writes them. */
export function hubGround(): Ground {
  return {
    system: { paths },
    home: homedir(),
    tempDirs: ['/tmp', tmpdir()].map((path) => normalize(realHubPath(path))),
    stateDir: normalize(hubStateDir()),
  }
}

export const hubStateDir = (): string => realHubPath(farhandHome())

/** Where an entry lies below a folder, in the form that keeps every byte of its name. */
export function pathOf(root: string, name: Bytes): string | Buffer {
  if (name === '') return root
  // Windows reads these as a path, a drive or a stream.
  if (process.platform === 'win32' && /[\\:]|[. ](\/|$)/.test(name)) {
    throw new Error(`Windows cannot hold a file named ${JSON.stringify(toText(name))}.`)
  }
  const folder = root.endsWith('/') ? root : `${root}/`
  if (!/[\x80-\xff]/.test(name)) return folder + name
  return Buffer.concat([Buffer.from(folder), Buffer.from(name, 'latin1')])
}

/** "permission denied", out of "EACCES: permission denied, open '…'". */
export function reasonOf(error: unknown): string {
  const { message } = error as Error
  return /^E\w+: ([^,]+)/.exec(message)?.[1] ?? message
}
