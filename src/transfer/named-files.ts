import { createReadStream, lstatSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileRef } from '../world/files.ts'
import type { LineWindow } from '../world/files/excerpts.ts'
import type { Policy } from '../world/policy.ts'
import type { World } from '../world/world.ts'
import { CommitRules } from './commit/rules.ts'
import { absolutePathOf, type Endpoint } from './endpoint.ts'
import type { TreeEntry } from './entries.ts'
import { checkNotState, checkWritable } from './fence.ts'
import { hubStateDir, realHubPath } from './hub/paths.ts'
import { HUB, HubSite } from './hub/site.ts'
import { asLoneFile, listTree } from './list/list.ts'
import { noChanges } from './plan/changes.ts'

const UNCONFINED: Policy = { mode: 'danger-full-access', root: '/' }

export interface ListedName {
  name: string
  isFolder: boolean
  size?: number | undefined
}

/** One path, as a text file or a folder. */
export interface NamedFile {
  /** Lines outside the window may come blank. */
  read(window: LineWindow): Promise<AsyncIterable<string>>
  list(): Promise<ListedName[]>
  /** Whole or not at all; keeps the mode and goes through links. */
  write(content: string): Promise<void>
}

export async function filesAt(endpoint: Endpoint, signal: AbortSignal): Promise<NamedFile> {
  const { world, policy = UNCONFINED } = endpoint
  if (world === undefined) return onHub(endpoint, signal)
  await world.connect(signal)
  return onMachine(world, absolutePathOf(endpoint), policy, signal)
}

function onMachine(world: World, path: string, policy: Policy, signal: AbortSignal): NamedFile {
  const { files } = world
  world.beginStep()
  const resolve = (): Promise<FileRef> => files.resolve(path, { signal })
  return {
    read: async (window) => files.streamText(await files.resolve(path, { window, signal }), signal),
    list: async () =>
      (await files.listDir(await resolve(), signal)).map(({ name, type, size }) => ({
        name,
        isFolder: type === 'directory',
        size,
      })),
    async write(content) {
      await files.writeText(await resolve(), content, undefined, policy, signal)
    },
  }
}

function onHub(endpoint: Endpoint, signal: AbortSignal): NamedFile {
  const path = realHubPath(absolutePathOf(endpoint))
  checkNotState(HUB, path, hubStateDir())
  const notAFile = (): Error => new Error(`hub:${path} is not a regular file.`)
  return {
    async read() {
      if (!statSync(path).isFile()) throw notAFile()
      return textOf(path, signal)
    },
    async list() {
      return (await readdir(path)).map((name) => {
        const stats = lstatSync(join(path, name), { throwIfNoEntry: false })
        return {
          name,
          isFolder: stats?.isDirectory() ?? false,
          size: stats?.isFile() ? stats.size : undefined,
        }
      })
    },
    async write(text) {
      await checkWritable(endpoint, path)
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw notAFile()
      await writeOnHub(path, Buffer.from(text), signal)
    },
  }
}

/** By the rules of any copy. A new file is private, as with dsh's own write tool. */
async function writeOnHub(path: string, content: Buffer, signal: AbortSignal): Promise<void> {
  const tree = asLoneFile(await listTree(new HubSite(signal), path, { skip: [] }))
  const name = tree.loneName!
  const mode = tree.entries.get(name)?.mode ?? 0o600
  const times = { mtimeMs: Date.now(), ctimeMs: 0 }
  const entry: TreeEntry = {
    ...tree.base.entry,
    name,
    type: 'file',
    mode,
    size: content.length,
    ...times,
  }
  const rules = new CommitRules(tree, tree, noChanges(), false)
  const held = { tails: new Map(), parts: new Map() }
  const { batch, stagedName } = rules.batchOf([entry], held, { isLast: true, mayDelete: false })
  const parcel = { entry: { ...entry, name: stagedName(name) }, content }
  const { refused } = await tree.site.write(batch, [parcel])
  if (refused.has(name)) throw new Error(`hub:${path}: ${refused.get(name)}.`)
}

async function* textOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  for await (const chunk of createReadStream(path, { signal }) as AsyncIterable<Buffer>) {
    if (chunk.includes(0)) throw new Error(`hub:${path} is a binary file.`)
    yield decoder.decode(chunk, { stream: true })
  }
  yield decoder.decode()
}
