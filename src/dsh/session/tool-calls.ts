/** What happens around each tool call of a remote session. */
import type { Context } from '@deepseek-ai/cordis'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { Callers } from '../callers.ts'
import { SEARCH_TOOLS } from '../routers/processes.ts'
import { disguiseEditorPath } from '../windows/paths.ts'
import type { Workspace } from '../workspace.ts'

const FILE_TOOLS = new Set(['read', 'write', 'edit'])

export function followToolCalls(ctx: Context, callers: Callers): void {
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      const workspace = callers.workspaceOf(exec.agent)
      if (!workspace) return next()
      const { world } = workspace
      world.beginStep()
      // With the link down, the output so far is still worth having.
      if (exec.name === 'job_output') await world.processes.refreshOutput().catch(() => undefined)
      if (SEARCH_TOOLS.has(exec.name)) makeRelative(exec, 'path', workspace)
      if (workspace.rules.sep === '\\') disguiseEditorPath(exec)
      const result = await callers.during({ tool: exec }, next)
      if (FILE_TOOLS.has(exec.name)) makeRelative(exec, 'file_path', workspace)
      return result
    },
    { prepend: true },
  )
}

/**
 * dsh compares absolute paths with the anchor, to shorten search results and to find the nested
 * AGENTS.md above a touched file. A true path never matches it; the same path made relative does.
 */
function makeRelative(exec: ToolExecution, key: string, workspace: Workspace): void {
  const { [key]: path, ...others } = Object(exec.arguments) as Record<string, unknown>
  if (typeof path !== 'string' || !workspace.rules.isAbsolute(path)) return
  const relative = workspace.inside(path)?.replaceAll(workspace.rules.sep, '/')
  if (relative === undefined) return
  Reflect.set(exec, 'arguments', Object.freeze(relative ? { ...others, [key]: relative } : others))
}
