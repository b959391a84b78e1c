/**
 * A later dsh asks `ctx.fs` under which path the tools can reach one of the hub's files. It tells the
 * model of an attached file by that path.
 *
 * dsh: packages/llm/llm/src/index.ts at 014d02b9
 */
import { join } from 'node:path'
import { dshHome } from '../../machines/state.ts'
import type { Caller, Callers } from '../callers.ts'
import { lendFile } from '../routers/spills.ts'
import { inScriptRuntime } from '../routers/scripts.ts'
import { relativeWithin } from '../workspace.ts'

export function hostPaths(
  callers: Callers,
  caller: Caller | undefined,
): { processPathFromHostPath(hubPath: string): string | undefined } {
  return {
    processPathFromHostPath(hubPath) {
      if (inScriptRuntime(callers)) return hubPath
      const isAttached = relativeWithin(join(dshHome(), 'attachments'), hubPath) !== undefined
      return caller && isAttached ? lendFile(caller.workspace, hubPath) : undefined
    },
  }
}
