// A dsh that no longer says which session is calling.
export const inject = ['agents']

export function apply(ctx) {
  // dsh's own loop still has to know.
  ctx.agents.requireInitiator = ctx.agents.currentInitiator
  ctx.agents.currentInitiator = undefined
}
