/**
 * dsh saves a tool result that is too large to show, and tells the model where. That has to be a
 * path on the machine, but the result has just come from there and is seldom used again. So it waits
 * in dsh's own store, which serves `read`, and travels only when another tool names it. A file that
 * the user has attached is lent in the same way.
 */
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { SaveTextSpill, SpillLocator, SpillRef, SpillStore } from '@deepseek-ai/dsh-spill'
import type { Callers } from '../callers.ts'
import type { Workspace } from '../workspace.ts'
import { intercept } from './intercept.ts'

interface WaitingSpill {
  id: string
  workspace: Workspace
  hubPath: string
  sending?: Promise<void> | undefined
}

/** Within the machine's output folder. A name that no call holds by chance. */
const FOLDER = 'farhand-results'

/** By their paths on the machines, each of which is unique. */
const waiting = new Map<string, WaitingSpill>()
const sent = new Set<string>()

export function routeSpills(ctx: Context, callers: Callers): void {
  intercept<SpillStore>(ctx, 'spillStore', (_, stock) => {
    const workspace = callers.current()?.workspace
    if (!workspace) return undefined
    return {
      provider: { saveText: (spill: SaveTextSpill) => save(workspace, stock, spill) },
      machineName: () => callers.hub.nameOf(workspace.machineId),
    }
  })
  ctx.on('tools/execute', async (exec, next) => {
    if (waiting.size > 0 && exec.name !== 'read')
      await sendSpillsNamedIn(JSON.stringify(exec.arguments ?? {}), exec.signal)
    return next()
  })
}

/** The hub's file that stands for this path, until it has been sent. */
export function waitingSpillAt(path: string): string | undefined {
  return waiting.get(path)?.hubPath
}

/** Text that names only their folder, as a wildcard does, may mean any of them. */
export async function sendSpillsNamedIn(text: string, signal?: AbortSignal): Promise<void> {
  const namesFolder = new RegExp(`${FOLDER}(?![\\\\/]+[\\da-f]{12})`).test(text)
  const named = [...waiting].filter(([, { id }]) => namesFolder || text.includes(id))
  await Promise.all(
    named.map(([path, spill]) => {
      spill.sending ??= send(path, spill, signal).finally(() => (spill.sending = undefined))
      return spill.sending
    }),
  )
}

/** The path on the machine that a hub file has from now on. None if no folder there is known. */
export function lendFile(
  workspace: Workspace,
  hubPath: string,
  name = basename(hubPath),
): string | undefined {
  const outputDir = workspace.machine && workspace.world.link.facts?.outputDir
  if (outputDir === undefined) return undefined
  const id = createHash('sha256')
    .update(workspace.machineId + hubPath)
    .digest('hex')
    .slice(0, 12)
  // The end of a long name is kept, since it tells the kind of file.
  const fileName = `${id}-${name.replaceAll(/[^\w.-]/g, '_').slice(-180)}`
  const path = workspace.rules.join(outputDir, FOLDER, fileName)
  if (!waiting.has(path) && !sent.has(path)) waiting.set(path, { id, workspace, hubPath })
  return path
}

async function save(
  workspace: Workspace,
  stock: SpillStore,
  spill: SaveTextSpill,
): Promise<SpillRef> {
  const [saved] = await Promise.all([stock.saveText(spill), workspace.world.connect()])
  const path = lendFile(workspace, saved.locator, spill.suggestedName)
  if (path === undefined)
    throw new Error(`No folder on ${workspace.world.machine.name} is writable.`)
  return { ...saved, locator: path as SpillLocator }
}

async function send(path: string, spill: WaitingSpill, signal?: AbortSignal): Promise<void> {
  const { files } = spill.workspace.world
  const policy = { mode: 'danger-full-access', root: '/' } as const
  const bytes = await readFile(spill.hubPath)
  await files.writeBytes({ path, realPath: path }, bytes, undefined, policy, signal)
  waiting.delete(path)
  sent.add(path)
}
