// dsh's own providers with the methods that later versions add, and one that none has yet.
import { createRequire } from 'node:module'
import { join } from 'node:path'

const require = createRequire(join(process.env.DSH_HOME, 'profiles/'))
const onHub = () => 'done on the hub'

export async function apply(ctx) {
  const added = {
    'fs-sandbox': { readByteRange: onHub, processPathFromHostPath: onHub, shred: onHub },
    'subprocess-local': { terminalEnvironment: onHub },
  }
  for (const [name, methods] of Object.entries(added)) {
    const { default: Stock } = await import(require.resolve(`@deepseek-ai/dsh-${name}`))
    class Later extends Stock {}
    Object.assign(Later.prototype, methods)
    ctx.plugin(Later, {})
  }
}
