// dsh's own providers with the methods that later versions add, and one that none has yet.
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join } from 'node:path'

const require = createRequire(join(process.env.DSH_HOME, 'profiles/'))
const launchFolder = homedir()
const onHub = () => 'done on the hub'

const ADDED = {
  'fs-sandbox': (Stock) => ({
    readByteRange: onHub,
    processPathFromHostPath: onHub,
    patchText: onHub,
    deleteFile: onHub,
    shred: onHub,
    resolve(path, options) {
      const expanded = path.replace(/^~(?=$|\/)/, homedir())
      return Stock.prototype.resolve.call(this, expanded, { cwd: launchFolder, ...options })
    },
  }),
  'subprocess-local': () => ({ terminalEnvironment: onHub }),
  'system-prompt': () => ({
    refreshContext: (assembly, { agent }) => ({
      ...assembly,
      contexts: [
        { text: `You are in ${JSON.stringify(agent.session.header.cwd)}.`, interpolate: false },
      ],
    }),
  }),
}

export async function apply(ctx) {
  for (const [name, methods] of Object.entries(ADDED)) {
    const { default: Stock } = await import(require.resolve(`@deepseek-ai/dsh-${name}`))
    class Later extends Stock {}
    Object.assign(Later.prototype, methods(Stock))
    ctx.plugin(Later, {})
  }
}
