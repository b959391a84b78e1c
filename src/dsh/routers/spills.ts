/** A tool result too large to show is saved where the session's own read and grep can find it. */
import type { Context } from '@deepseek-ai/cordis'
import type { SaveTextSpill, SpillLocator, SpillRef } from '@deepseek-ai/dsh-spill'
import type { Callers } from '../callers.ts'
import { intercept } from './intercept.ts'

export function routeSpills(ctx: Context, callers: Callers): void {
  intercept(ctx, 'spillStore', () => {
    const workspace = callers.current()?.workspace
    if (!workspace) return undefined
    const saveText = async ({ suggestedName, content }: SaveTextSpill): Promise<SpillRef> => ({
      locator: (await workspace.world.saveSpill(suggestedName, content)) as SpillLocator,
      bytes: Buffer.byteLength(content),
      // The local store's words, so that the model is told the same on either side.
      retrievalHint: 'Use read with offset/limit, or grep this path to search within it.',
    })
    return { provider: { saveText }, machineName: () => callers.hub.nameOf(workspace.machineId) }
  })
}
