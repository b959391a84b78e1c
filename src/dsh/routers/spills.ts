/**
 * dsh saves a tool result that is too large to show, and tells the model where. That has to be a
 * path on the machine, but the result has just come from there and is seldom used again. So it waits
 * in dsh's own store, which serves `read`, and travels only when another tool names it.
 */
import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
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

/** By their paths on the machines, which are random. */
const waiting = new Map<string, WaitingSpill>()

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

async function save(
  workspace: Workspace,
  stock: SpillStore,
  spill: SaveTextSpill,
): Promise<SpillRef> {
  const { world, rules } = workspace
  const { outputDir } = await world.connect()
  if (outputDir === undefined) throw new Error(`No folder on ${world.machine.name} is writable.`)
  const saved = await stock.saveText(spill)
  const id = randomBytes(6).toString('hex')
  const name = `${id}-${spill.suggestedName.replaceAll(/[^\w.-]/g, '_')}`.slice(0, 200)
  const path = rules.join(outputDir, FOLDER, name)
  waiting.set(path, { id, workspace, hubPath: saved.locator })
  return { ...saved, locator: path as SpillLocator }
}

async function send(path: string, spill: WaitingSpill, signal?: AbortSignal): Promise<void> {
  const { files } = spill.workspace.world
  const policy = { mode: 'danger-full-access', root: '/' } as const
  const text = await readFile(spill.hubPath, 'utf8')
  await files.writeText({ path, realPath: path }, text, undefined, policy, signal)
  waiting.delete(path)
}
