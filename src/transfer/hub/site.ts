import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { Pace } from '../../pace.ts'
import { toText } from '../../bytes.ts'
import { childOf, MAX_ENTRIES, tooManyEntries } from '../entries.ts'
import type { Entry, Problem } from '../entries.ts'
import { UnreadableFiles } from '../site.ts'
import type { Batch, Parcel, ScanOptions, Site, Tree } from '../site.ts'
import { hubStateDir, pathOf, realHubPath, reasonOf, versionOf } from './paths.ts'
import { writeBatch } from './write.ts'

export const HUB: string = 'hub'
export const isHub = (name: string): boolean => name.trim().toLowerCase() === HUB

const KEEPS_MODES = process.platform !== 'win32'
const CHUNK_BYTES = 256 * 1024
// What was a file when listed may be a link or a pipe by now.
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK
const read = promisify(fs.read)

/**
 * The machine that this process runs on. Its calls are synchronous, which handles small files
 * several times faster than the thread pool does.
 */
export class HubSite implements Site {
  readonly id: string = HUB
  readonly name: string = HUB
  readonly home: string = homedir()
  readonly tempDirs: readonly string[] = ['/tmp', tmpdir()].map((path) => realHubPath(path))
  readonly keepsModes: boolean = KEEPS_MODES

  isFolder(path: string): boolean {
    return fs.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
  }

  async scan(path: string, { excludes, into, signal }: ScanOptions): Promise<Tree> {
    const root = realHubPath(into !== undefined && this.isFolder(path) ? `${path}/${into}` : path)
    const entries = new Map<string, Entry>()
    const problems: Problem[] = []
    const pace = new Pace(signal)
    const pending = ['']
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (pace.due) await pace.pause()
      try {
        const entry = entryAt(root, name)
        if (!entry || (name !== '' && excludes.has(name, entry.type === 'folder'))) continue
        entries.set(name, entry)
        if (entry.type !== 'folder') continue
        const leaves = fs.readdirSync(pathOf(root, name), 'latin1').sort().reverse()
        for (const leaf of leaves) pending.push(childOf(name, leaf))
      } catch (error) {
        if (name === '') throw error
        problems.push({ path: `${root}/${toText(name)}`, reason: reasonOf(error) })
      }
      if (entries.size + pending.length > MAX_ENTRIES) throw tooManyEntries(root)
    }
    const wholeSeconds = nearestStats(root).ctimeMs % 1000 === 0
    return { root, entries, problems, stateDir: hubStateDir(), clockAheadMs: 0, wholeSeconds }
  }

  async digest(root: string, files: Entry[], signal?: AbortSignal): Promise<string[]> {
    const sums: string[] = []
    for await (const { content } of this.read(root, files, signal)) {
      const hash = createHash('sha256')
      for await (const chunk of Buffer.isBuffer(content) ? [content] : content) hash.update(chunk)
      sums.push(hash.digest('hex'))
    }
    return sums
  }

  async *read(
    root: string,
    files: Entry[],
    signal?: AbortSignal,
  ): AsyncGenerator<Extract<Parcel, { content: unknown }>> {
    const unreadable = new Map<string, string>()
    const pace = new Pace(signal)
    for (const entry of files) {
      if (pace.due) await pace.pause()
      let descriptor: number | undefined
      try {
        descriptor = fs.openSync(pathOf(root, entry.name), OPEN_FLAGS)
        // After a failure the batch is lost, and the rest are opened only to find more failures.
        if (unreadable.size === 0) yield parcelOf(descriptor, entry, signal)
      } catch (error) {
        unreadable.set(entry.name, reasonOf(error))
      } finally {
        if (descriptor !== undefined) fs.closeSync(descriptor)
      }
    }
    if (unreadable.size > 0) throw new UnreadableFiles(unreadable)
  }

  write(batch: Batch, parcels: AsyncIterable<Parcel>, signal?: AbortSignal): Promise<void> {
    return writeBatch(batch, parcels, signal)
  }
}

function nearestStats(path: string): fs.Stats {
  return fs.statSync(path, { throwIfNoEntry: false }) ?? nearestStats(dirname(path))
}

function entryAt(root: string, name: string): Entry | undefined {
  const path = pathOf(root, name)
  const stats = fs.lstatSync(path, { throwIfNoEntry: false })
  if (stats === undefined) return undefined
  const { mtimeMs, ctimeMs } = stats
  // Windows calls nearly everything 0o666, which elsewhere is an open file and a useless folder.
  const mode = KEEPS_MODES ? stats.mode & 0o777 : stats.isFile() ? 0o644 : 0o755
  const entry: Entry = { name, type: 'special', mode, size: 0, mtimeMs, ctimeMs }
  if (stats.isFile()) {
    entry.type = 'file'
    entry.size = stats.size
    entry.version = versionOf(stats)
  } else if (stats.isDirectory()) {
    entry.type = 'folder'
  } else if (stats.isSymbolicLink()) {
    entry.type = 'link'
    entry.target = fs.readlinkSync(path, 'latin1')
  }
  return entry
}

/** The entry keeps the time at which it was listed, so a change since then is sent next time. */
function parcelOf(
  descriptor: number,
  entry: Entry,
  signal: AbortSignal | undefined,
): Extract<Parcel, { content: unknown }> {
  if (entry.size < CHUNK_BYTES) {
    // One byte more shows whether it has grown, and saves asking for its size.
    const bytes = Buffer.allocUnsafe(entry.size + 1)
    const length = fs.readSync(descriptor, bytes, 0, bytes.length, 0)
    if (length === entry.size) return { entry, content: bytes.subarray(0, length) }
  }
  const current = { ...entry, size: fs.fstatSync(descriptor).size }
  return { entry: current, content: chunksOf(descriptor, current, signal) }
}

async function* chunksOf(
  descriptor: number,
  { name, size }: Entry,
  signal: AbortSignal | undefined,
): AsyncGenerator<Buffer> {
  for (let at = 0; at < size;) {
    signal?.throwIfAborted()
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - at))
    const { bytesRead } = await read(descriptor, chunk, 0, chunk.length, at)
    if (bytesRead === 0) throw new UnreadableFiles(new Map([[name, 'shrank while it was read']]))
    at += bytesRead
    yield chunk.subarray(0, bytesRead)
  }
}
