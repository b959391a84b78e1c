/**
 * From 0.2.2-rc.3 the root is found by a symbol, and reading `ctx.root` throws.
 *
 * dsh: docs/upgrade-guide/v0.2.2-rc.2/cordis-root-and-intercept-metadata/guide.md at a7beca9f
 */
import type { Context } from '@deepseek-ai/cordis'

export function rootOf(ctx: Context): Context {
  return (Reflect.get(ctx, Symbol.for('cordis.root')) as Context | undefined) ?? ctx.root
}
