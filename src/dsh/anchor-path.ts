/**
 * The stored format of an anchor, the hub folder that stands for a remote directory:
 *
 *     …/farhand/workspaces/<machine id>/<posix|windows>-<hash of the path>/<the whole path>
 *
 * dsh keeps a session's cwd for ever, so this must never change. Mirroring the whole path lets dsh's
 * upward searches land on the right remote parents. The hash keeps `/App` and `/app` apart on a
 * case-blind disk, so names stay readable and only what Windows forbids is escaped.
 */
import { createHash } from 'node:crypto'
import path, { type PlatformPath } from 'node:path'

/** A directory or file on a machine. */
export interface Place {
  machineId: string
  path: string
}

const TREE = /^(.*?[\\/]([0-9a-f]{12})[\\/](posix|windows)-[0-9a-f]{12})(?=$|[\\/])/s
const FORBIDDEN =
  /[%<>:"/\\|?*\x00-\x1f]|[. ]$|^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$))./gis

/** The path rules of the machine that an absolute path came from, whatever the hub's own are. */
export function rulesOf(absolutePath: string): PlatformPath {
  return absolutePath.startsWith('/') ? path.posix : path.win32
}

/** The folders from `workspaces` down to the anchor of `place`. */
export function anchorSegments(place: Place): [machine: string, tree: string, ...path: string[]] {
  const rules = rulesOf(place.path)
  if (!rules.isAbsolute(place.path)) throw new Error(`"${place.path}" is not an absolute path`)
  const directory = rules.resolve(place.path)
  const { root } = rules.parse(directory)
  const names = directory.slice(root.length).split(rules.sep).filter(Boolean)
  const hash = createHash('sha256').update(directory).digest('hex').slice(0, 12)
  return rules === path.posix
    ? [place.machineId, `posix-${hash}`, ...names.map(escapeName)]
    : [place.machineId, `windows-${hash}`, ...[root.slice(0, -1), ...names].map(escapeName)]
}

/**
 * What a hub path stands for, if it is an anchor, inside one, or one of its mirrored parents.
 * Anchors are known by shape, so a session stays remote after `$DSH_HOME` has moved or become a link.
 * dsh joins plain names onto an anchor: given that `anchor`, only its own names are unescaped.
 */
export function placeOf(
  hubPath: string | undefined,
  anchor = hubPath,
  hub = path,
): Place | undefined {
  const parsed = split(hubPath, hub)
  if (parsed === undefined) return undefined
  const escaped = split(anchor, hub)?.names ?? []
  const parted = parsed.names.findIndex((name, index) => name !== escaped[index])
  const names = parsed.names.map((name, index) =>
    parted === -1 || index < parted ? unescapeName(name) : name,
  )
  const { machineId } = parsed
  if (!parsed.windows) return { machineId, path: `/${names.join('/')}` }
  const [root, ...rest] = names
  // Above a drive there is nothing: this is dsh's upward search leaving the machine.
  if (root === undefined || (parted === 0 && escaped.length > 0)) return undefined
  return { machineId, path: `${root}\\${rest.join('\\')}` }
}

function split(
  hubPath: string | undefined,
  hub: PlatformPath,
): { machineId: string; windows: boolean; names: string[] } | undefined {
  if (hubPath === undefined || !hub.isAbsolute(hubPath)) return undefined
  const normal = hub.resolve(hubPath)
  const [, tree, machine, platform] = TREE.exec(normal) ?? []
  if (tree === undefined || machine === undefined) return undefined
  const names = normal.slice(tree.length).split(hub.sep).filter(Boolean)
  return { machineId: machine, windows: platform === 'windows', names }
}

function escapeName(name: string): string {
  return name.replace(FORBIDDEN, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

function unescapeName(name: string): string {
  return name.replace(/%([0-7][0-9a-f])/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  )
}
