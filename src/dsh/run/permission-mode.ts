import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'

interface Presets {
  set(session: Agent['session'], name: string): void
}

/** Unlike DSH_PERMISSION_MODE, this outranks a default from dsh's settings and a resumed session's mode. */
export function setPermissionMode(ctx: Context, { session }: Agent, mode: string): void {
  const presets = ctx.get('permissionPresets') as Presets | undefined
  if (!presets) throw new Error(`This dsh has no permission modes, so it cannot run in ${mode}.`)
  presets.set(session, mode)
}
