/** A mentioned session is quoted to the model with its cwd, which must be the true one. */
import type { Context } from '@deepseek-ai/cordis'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import { wrap } from './intercept.ts'

interface Resolver {
  prepare(...args: unknown[]): Promise<{ additionalContext?: UserMessage }>
}

/** The quotation is JSON, so the same words inside a quoted message have escaped quotes. */
const CWD_VALUE = /(?<="cwd":)"(?:[^"\\]|\\.)*"/g

export function routeSessionMentions(ctx: Context, hub: Hub): void {
  const trueCwd = (quoted: string): string => {
    const place = placeOf(JSON.parse(quoted) as string)
    if (!place) return quoted
    // As dsh does, so that no path can close the tag around the quotation.
    return JSON.stringify(`${hub.nameOf(place.machineId)}:${place.path}`).replaceAll('<', '\\u003c')
  }
  wrap<Resolver>(ctx, 'sessionReferenceResolver', (stock) => ({
    async prepare(...args) {
      const prepared = await stock.prepare(...args)
      const quotation = prepared.additionalContext
      if (!quotation) return prepared
      const content = quotation.content.map((block) =>
        block.type === 'text' ? { ...block, text: block.text.replace(CWD_VALUE, trueCwd) } : block,
      )
      return { ...prepared, additionalContext: { ...quotation, content } }
    },
  }))
}
