/**
 * A later dsh lets a session change its directory. A remote one stays at its anchor: dsh would
 * record the true path, and take it for the hub's wherever no session is calling.
 *
 * dsh: packages/session/working-directory/src/index.ts at 014d02b9
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Callers } from '../callers.ts'
import { wrap } from '../routers/intercept.ts'
import type { Workspace } from '../workspace.ts'

interface WorkingDirectory {
  ensure(agent: Agent, signal?: AbortSignal): Promise<string>
  set(agent: Agent, path: string, signal?: AbortSignal): Promise<string>
}

export function pinWorkingDirectory(ctx: Context, callers: Callers): void {
  /** This one tool hands the answer to the model. */
  const directoryOf = (workspace: Workspace): string =>
    callers.current()?.tool?.name === 'working_directory' ? workspace.path : workspace.anchor

  wrap<WorkingDirectory>(ctx, 'workingDirectory', (stock) => ({
    // dsh would look before every tool call, a round trip each. The start of a turn has looked.
    async ensure(agent, signal) {
      const workspace = callers.workspaceOf(agent)
      return workspace ? directoryOf(workspace) : stock.ensure(agent, signal)
    },
    async set(agent, path, signal) {
      const workspace = callers.workspaceOf(agent)
      if (!workspace) return stock.set(agent, path, signal)
      if (workspace.resolve(path) === workspace.path) return directoryOf(workspace)
      throw new Error(
        `A session on ${callers.hub.nameOf(workspace.machineId)} stays in ${workspace.path}. ` +
          'Name other folders by their paths.',
      )
    },
  }))
}
