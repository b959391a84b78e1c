import { createReadStream, lstatSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { Readable } from 'node:stream'
import type { Policy } from '../world/policy.ts'
import { toBytes } from '../bytes.ts'
import type { World } from '../world/world.ts'
import { absolutePathOf, type Endpoint } from './endpoint.ts'
import { type Entry } from './entries.ts'
import { checkNotState, checkWritable } from './fence.ts'
import { hubStateDir, realHubPath } from './hub/paths.ts'
import { HubSite } from './hub/site.ts'

const UNCONFINED: Policy = { mode: 'danger-full-access', root: '/' }

export interface Listed {
  name: string
  isFolder: boolean
  size?: number | undefined
}

/** One path, as a text file or a folder. */
export interface NamedFile {
  read(): Promise<AsyncIterable<string>>
  list(): Promise<Listed[]>
  /** Whole or not at all; keeps the mode and goes through links. */
  write(content: string): Promise<void>
}

export async function filesAt(endpoint: Endpoint, signal: AbortSignal): Promise<NamedFile> {
  const { world, policy = UNCONFINED } = endpoint
  if (world === undefined)
    return onHub(realHubPath(absolutePathOf(endpoint, homedir())), policy, signal)
  const { home } = await world.connect(signal)
  return onMachine(world, absolutePathOf(endpoint, home), policy, signal)
}

async function onMachine(
  world: World,
  path: string,
  policy: Policy,
  signal: AbortSignal,
): Promise<NamedFile> {
  const { files } = world
  world.beginStep()
  const ref = await files.resolve(path, { signal })
  return {
    read: async () => files.streamText(ref, signal),
    list: async () =>
      (await files.listDir(ref, signal)).map(({ name, type, size }) => ({
        name,
        isFolder: type === 'directory',
        size,
      })),
    async write(content) {
      await files.writeText(ref, content, undefined, policy, signal)
    },
  }
}

function onHub(path: string, policy: Policy, signal: AbortSignal): NamedFile {
  const site = new HubSite()
  checkNotState(site, { root: path, stateDir: hubStateDir() })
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
      checkWritable(site, path, policy)
      const old = statSync(path, { throwIfNoEntry: false })
      if (old && !old.isFile()) throw notAFile()
      const content = Buffer.from(text)
      const name = toBytes(basename(path))
      // A new file is private, as with dsh's own write tool.
      const mode = (old?.mode ?? 0o600) & 0o777
      const entry: Entry = {
        name,
        type: 'file',
        mode,
        size: content.length,
        mtimeMs: Date.now(),
        ctimeMs: 0,
      }
      const batch = {
        root: dirname(path),
        rootMode: undefined,
        bytes: content.length,
        members: 1,
        staged: [],
        unchanged: [],
        unlock: [],
        remove: [],
        settle: [],
        moves: [{ name, replaces: old !== undefined }],
      }
      await site.write(batch, Readable.from([{ entry, content }]), signal)
    },
  }
}

async function* textOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  for await (const chunk of createReadStream(path, { signal }) as AsyncIterable<Buffer>) {
    if (chunk.includes(0)) throw new Error(`hub:${path} is a binary file.`)
    yield decoder.decode(chunk, { stream: true })
  }
  yield decoder.decode()
}
