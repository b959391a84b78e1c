/** What a tool will do with the path that it resolves, so that one round trip can serve it. */
import type { ToolExecution } from '@deepseek-ai/dsh-tools'

export interface Purpose {
  forWrite?: boolean
}

const WRITING_TOOLS = new Set(['write', 'edit'])

export function purposeOf(tool: ToolExecution | undefined): Purpose {
  return { forWrite: WRITING_TOOLS.has(tool?.name ?? '') }
}
