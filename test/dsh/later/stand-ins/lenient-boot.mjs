// For `node --import`. From 0.1.5 a row that stays inactive is only a warning, unless dsh requires it.
// dsh: packages/boot/app-boot/src/index.ts at 032cd273
import assert from 'node:assert/strict'
import { registerHooks } from 'node:module'

const AUDIT = 'await assertEntriesActivated(ctx, binName);'

globalThis.onlyWarn = (error) => {
  if (/^(@deepseek-ai\/dsh-headless|@deepseek-ai\/dsh-agent-loop): /m.test(error.message))
    throw error
  console.error(`dsh: warning: ${error.message}`)
}

registerHooks({
  load(url, context, next) {
    const loaded = next(url, context)
    if (!url.endsWith('/dsh-app-boot/lib/index.js')) return loaded
    const source = String(loaded.source)
    assert(source.includes(AUDIT))
    return { ...loaded, source: source.replace(AUDIT, AUDIT.replace(';', '.catch(onlyWarn);')) }
  },
})
