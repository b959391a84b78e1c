/**
 * From version 4 of dsh's session log, the source `plugin` makes a session unreadable. This is the
 * form into which dsh itself converts the older one.
 *
 * dsh: packages/session/session-format-v3-to-v4/src/sources.ts at eb0a43c7
 */
import type { Session } from '@deepseek-ai/dsh-session'

declare module '@deepseek-ai/dsh-llm' {
  interface MessageSourceMap {
    'plugin:farhand': { kind: 'plugin:farhand'; form?: 'notice'; summary?: string }
  }
}

export function pluginSource(
  session: Session,
): { kind: 'plugin'; plugin: string } | { kind: 'plugin:farhand' } {
  return session.header.version < 4
    ? { kind: 'plugin', plugin: 'farhand' }
    : { kind: 'plugin:farhand' }
}
