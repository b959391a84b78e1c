// dsh's own providers with the methods that later versions add, and one that none has yet.
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join } from 'node:path'

const require = createRequire(join(process.env.DSH_HOME, 'profiles/'))
const launchFolder = homedir()
const onHub = () => 'done on the hub'

const orders = new Map()

const ADDED = {
  // dsh: packages/fs/fs-local/src/index.ts at 53f68a03
  'fs-sandbox': (Stock) => ({
    readByteRange: onHub,
    processPathFromHostPath: onHub,
    patchText: onHub,
    deleteFile: onHub,
    moveFile: onHub,
    writeBytes: onHub,
    watch: onHub,
    shred: onHub,
    resolve(path, options) {
      const expanded = path.replace(/^~(?=$|\/)/, homedir())
      return Stock.prototype.resolve.call(this, expanded, { cwd: launchFolder, ...options })
    },
  }),
  'subprocess-local': () => ({ terminalEnvironment: onHub }),
  // dsh: packages/core/system-prompt/src/index.ts at 014d02b9
  'system-prompt': (Stock) => ({
    section(section) {
      orders.set(section.name, section.order)
      return Stock.prototype.section.call(this, section)
    },
    // The tools are settled before any listener runs, and no listener can change them.
    async assemble(context) {
      const tools = this.ctx.get('tools').schemas(context.agent)
      const assembly = await Stock.prototype.assemble.call(this, context)
      // dsh: packages/core/system-prompt/src/admission.ts at 292efc07
      const unordered = assembly.sections.find(
        ({ name, order }) => (order ?? orders.get(name)) === undefined,
      )
      if (unordered) throw new Error(`The log refuses ${unordered.name}, which has no order`)
      return { ...assembly, tools }
    },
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
