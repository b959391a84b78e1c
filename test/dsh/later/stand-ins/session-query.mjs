// rc.8's session query, with the method through which later versions read a session to show it.
// dsh: packages/api/session-controller/src/history.ts at 48857665
import { createRequire } from 'node:module'
import { join } from 'node:path'

const require = createRequire(join(process.env.DSH_HOME, 'profiles/'))
const { default: Stock } = await import(require.resolve('@deepseek-ai/dsh-session-query-sqlite'))

export default class extends Stock {
  async observeSession(id) {
    const { session, events } = await this.readSession(id)
    return { header: session, events }
  }
}
