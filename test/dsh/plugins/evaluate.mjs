// A tool that calls dsh's services from inside a session, as another plugin would.
export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register({
    name: 'evaluate',
    description: 'Runs a function of (ctx, cwd)',
    parameters: { type: 'object', properties: { source: { type: 'string' } } },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    async execute({ source }, { agent }) {
      const module = await import(
        `data:text/javascript,export default ${encodeURIComponent(source)}`
      )
      return JSON.stringify((await module.default(ctx, agent.session.header.cwd)) ?? null)
    },
  })
}
