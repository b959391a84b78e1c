/** `@` completion from the machine: a folder is listed live, a bare name is looked up in a kept index. */
import { setTimeout as delay } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { FileReferenceCandidate, FileReferenceService } from '@deepseek-ai/dsh-file-reference'
import { Recent } from '../../recent.ts'
import { FileError } from '../../world/errors.ts'
import { spawnSearch } from '../../world/search/ripgrep.ts'
import type { Callers } from '../callers.ts'
import { MentionIndex } from '../session/mention-index.ts'
import type { Workspace } from '../workspace.ts'
import { wrap } from './intercept.ts'

const SKIPPED_FOLDERS = ['.git', 'node_modules']
/** About 500,000 paths. A larger tree is indexed in part. */
const MAX_LISTING_BYTES = 32 * 1024 * 1024
const MAX_KEPT_INDEXES = 4
const FRESH_MS = 15_000
const SCAN_TIMEOUT_MS = 60_000
/** A small tree is scanned again within this; for a large one the old index answers meanwhile. */
const PATIENCE_MS = 100

interface Kept {
  index?: MentionIndex
  freshUntil: number
  scanning?: Promise<MentionIndex> | undefined
}

export function routeMentions(ctx: Context, callers: Callers): void {
  const kept = new Recent<string, Kept>(MAX_KEPT_INDEXES)
  ctx.on('tools/result', ({ agent }): undefined => {
    const outdated = kept.get(agent?.session.header.cwd ?? '')
    if (outdated) outdated.freshUntil = 0
  })

  function indexOf(workspace: Workspace): MentionIndex | Promise<MentionIndex> {
    const state = kept.get(workspace.anchor) ?? { freshUntil: 0 }
    kept.set(workspace.anchor, state)
    if (state.index && (state.scanning || Date.now() < state.freshUntil)) return state.index
    state.scanning ??= scan(workspace)
      .then((index) => Object.assign(state, { index, freshUntil: Date.now() + FRESH_MS }).index)
      .finally(() => (state.scanning = undefined))
    return state.index
      ? Promise.race([state.scanning, delay(PATIENCE_MS, state.index)])
      : state.scanning
  }

  wrap<FileReferenceService>(ctx, 'fileReferences', (stock) => ({
    async list(agent, typed, signal) {
      const workspace = callers.workspaceOf(agent)
      if (!workspace) return stock.list(agent, typed, signal)
      const query = typed.replaceAll('\\', '/')
      if (query !== '' && !query.includes('/')) return (await indexOf(workspace)).search(query)
      const listed = await listFolder(workspace, query, signal)
      // A bare `@` is followed by a name. The keystroke that needs the index reports a failure.
      if (query === '') Promise.resolve(indexOf(workspace)).catch(() => undefined)
      return listed
    },
  }))
}

async function listFolder(
  workspace: Workspace,
  query: string,
  signal: AbortSignal,
): Promise<FileReferenceCandidate[]> {
  const folder = query.slice(0, query.lastIndexOf('/') + 1)
  const path = workspace.resolve(folder)
  if (workspace.inside(path) === undefined) return []
  try {
    const { entries } = await workspace.world.files.listNames(path, signal)
    const names = entries
      .filter(({ name }) => !SKIPPED_FOLDERS.includes(name))
      .map(({ name, directory }): FileReferenceCandidate => ({
        path: name,
        kind: directory ? 'directory' : 'file',
      }))
    const matches = new MentionIndex(names).search(query.slice(folder.length))
    return matches.map(({ path: name, kind }) => ({ path: folder + name, kind }))
  } catch (error) {
    if (error instanceof FileError) return []
    throw error
  }
}

async function scan({ world, path, rules }: Workspace): Promise<MentionIndex> {
  const args = [
    '--no-config',
    '--files',
    '--hidden',
    ...SKIPPED_FOLDERS.map((name) => `--glob=!**/${name}`),
  ]
  const search = spawnSearch(world, args, {
    cwd: path,
    stdio: { stdin: 'ignore', stdout: { maxBytes: MAX_LISTING_BYTES }, stderr: { maxBytes: 4096 } },
    signal: AbortSignal.timeout(SCAN_TIMEOUT_MS),
  })
  const { exitCode } = await search.done
  const { text = '', lossy } = search.collected.stdout?.readFrom(0) ?? {}
  // ripgrep also fails for one unreadable folder, and lists the rest.
  if (text === '' && exitCode !== 1) throw new Error(search.collected.stderr?.readFrom(0).text)
  const lines = text.replaceAll(rules.sep, '/').split(/\r?\n/)
  return MentionIndex.ofFiles(lines.slice(lossy ? 1 : 0, -1))
}
