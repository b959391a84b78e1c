// A dsh whose headless runner takes the folder that it was launched in.
export const inject = ['agents']

export function apply(ctx) {
  const agents = ctx.agents[Symbol.for('cordis.original')]
  const { create } = agents
  agents.create = function (options) {
    return create.call(this, { ...options, meta: { ...options.meta, cwd: process.env.HOME } })
  }
}
