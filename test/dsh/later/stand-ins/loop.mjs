// The order of a step in 0.2.3, laid over rc.8's loop.
import { dirname, join } from 'node:path'

export const inject = ['fs', 'tools', 'agentLoop']

export function apply(ctx) {
  // The project's root is looked for before each step, and any fault but "not found" ends the turn.
  // dsh: packages/context/agent-instructions/src/files.ts at 802da1f9
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    for (
      let folder = agent.session.header.cwd;
      folder !== dirname(folder);
      folder = dirname(folder)
    ) {
      try {
        if (await ctx.fs.stat(await ctx.fs.resolve(join(folder, '.git')))) break
      } catch (error) {
        if (error.code !== 'FS_NOT_FOUND') throw error
      }
    }
    return next()
  })

  // The prompt is logged only after this event. rc.8 has logged it already, so the loss is named.
  // dsh: packages/core/agent-loop/src/agent.ts at 02a1e013
  const failsBeforeLogging = async (_, next) => {
    try {
      return await next()
    } catch {
      throw new Error('The prompt was lost')
    }
  }
  ctx.on('agent/request', failsBeforeLogging, { prepend: true })
}
