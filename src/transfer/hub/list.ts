import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { toBytes, toText, type Bytes } from '../../bytes.ts'
import { parseIgnoreFile } from '../../glob/rules.ts'
import { paced, type Work } from '../../pace.ts'
import { childOf, isFolder, MAX_ENTRIES, tooManyEntries, type TreeEntry } from '../entries.ts'
import type { FoundTree } from '../site.ts'
import { hubStateDir, pathOf, reasonOf } from './paths.ts'

export const KEEPS_MODES: boolean = process.platform !== 'win32'

export function listHub(
  root: string,
  skip: readonly string[],
  signal: AbortSignal = new AbortController().signal,
): Promise<FoundTree> {
  return paced(walk(root, skip), signal)
}

function* walk(root: string, skip: readonly string[]): Work<FoundTree> {
  const skipped = yield* parseIgnoreFile(toBytes(skip.join('\n')))
  const base = nearestFolder(root)
  const tree: FoundTree = {
    root,
    base,
    entries: new Map(),
    leftOut: [],
    problems: [],
    stateDir: hubStateDir(),
    user: hubUser(),
    clockAheadMs: { least: 0, most: 0 },
    wholeSeconds: base.entry.ctimeMs % 1000 === 0,
  }
  const pending = ['']
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    yield
    try {
      const entry = entryAt(root, name)
      if (entry === undefined) continue
      if (isFolder(entry) && name && skipped.admits({ path: name, isFolder: true }) === false) {
        tree.leftOut.push(entry)
        continue
      }
      tree.entries.set(name, entry)
      if (!isFolder(entry)) continue
      const leaves = fs.readdirSync(pathOf(root, name), 'latin1').sort().reverse()
      for (const leaf of leaves) pending.push(childOf(name, leaf))
    } catch (error) {
      if (name === '') throw error
      tree.problems.push({ path: `${root}/${toText(name)}`, reason: reasonOf(error) })
    }
    if (tree.entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root)
  }
  return tree
}

function nearestFolder(path: string): FoundTree['base'] {
  const entry = entryAt(path, '')
  return entry && isFolder(entry) ? { path, entry } : nearestFolder(dirname(path))
}

function hubUser(): FoundTree['user'] {
  if (!KEEPS_MODES) return undefined
  return { uid: process.geteuid!(), gid: process.getegid!(), groups: process.getgroups!() }
}

export function entryAt(root: string, name: Bytes): TreeEntry | undefined {
  const path = pathOf(root, name)
  const stats = fs.lstatSync(path, { throwIfNoEntry: false })
  if (stats === undefined) return undefined
  const { mtimeMs, ctimeMs, uid, gid } = stats
  // Windows calls nearly everything 0o666, which elsewhere is an open file and a useless folder.
  const mode = KEEPS_MODES ? stats.mode & 0o777 : stats.isFile() ? 0o644 : 0o755
  const entry: TreeEntry = { name, type: 'special', mode, size: 0, mtimeMs, ctimeMs, uid, gid }
  if (stats.isFile()) {
    entry.type = 'file'
    entry.size = stats.size
  } else if (stats.isDirectory()) {
    entry.type = 'folder'
    entry.inode = stats.ino
  } else if (stats.isSymbolicLink()) {
    entry.type = 'link'
    entry.target = fs.readlinkSync(path, 'latin1')
  }
  return entry
}
