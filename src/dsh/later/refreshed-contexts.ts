/**
 * A later dsh writes the prompt's contexts afresh before each request, past every listener.
 *
 * dsh: packages/core/system-prompt/src/index.ts at 014d02b9
 */
import type { Context } from '@deepseek-ai/cordis'
import type { AssembleContext, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { wrap } from '../routers/intercept.ts'
import { hideHub } from '../session/hide-hub.ts'

interface Refresher {
  refreshContext?: (assembly: PromptAssembly, context?: AssembleContext) => PromptAssembly
}

export function followRefreshedContexts(ctx: Context): void {
  wrap<Refresher>(ctx, 'systemPrompt', ({ refreshContext: refresh }) =>
    refresh
      ? {
          refreshContext(assembly, context) {
            const fresh = refresh(assembly, context)
            return { ...fresh, contexts: hideHub(fresh, context?.agent).contexts }
          },
        }
      : {},
  )
}
