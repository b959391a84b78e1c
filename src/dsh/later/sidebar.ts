/**
 * A later dsh's sidebar has a terminal and a file search. They run outside any turn, and some of
 * their calls name no anchor: alone, those would find the hub's shells and search the hub's disk.
 *
 * dsh: packages/api/workspace-files/src/search.ts at 2d463af8
 * dsh: packages/api/terminal-controller/src/index.ts at 336ee0d7
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Callers } from '../callers.ts'
import { surround } from '../routers/intercept.ts'

export function followSidebar(ctx: Context, callers: Callers): void {
  for (const service of ['terminalController', 'workspaceFiles']) {
    surround(ctx, service, ([subject], call) => {
      const { session, workspaceRoot } = Object(subject) as Partial<Agent> & {
        workspaceRoot?: string
      }
      return callers.duringRequest(session?.header.cwd ?? workspaceRoot, call)
    })
  }
}
