/** How a fault at start-up is reported. dsh would print a stack trace, and abort even `dsh web`. */
import { writeSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type { Hub } from './hub.ts'

export function servesWeb(ctx: Context): boolean {
  return hasRow(ctx, '@deepseek-ai/dsh-host-webserver')
}

/** Unlike its service, a row is there while it loads, and after it has failed to. */
export function hasRow(ctx: Context, name: string): boolean {
  const rows = [...(ctx.get('loader')?.entries() ?? [])]
  return rows.some((row) => row.options.name === name && !row.disabled)
}

/** `dsh web` goes on, since it has other workspaces. Any other run would go on in a local folder. */
export async function failStartUp(ctx: Context, hub: Hub, error: unknown): Promise<void> {
  printLine(error)
  if (servesWeb(ctx)) return
  await hub.worlds.closeAll()
  // dsh's own exit is asynchronous, and its runner could start the task first.
  process.exit(1)
}

export function printLine(error: unknown): void {
  writeSync(
    process.stderr.fd,
    `farhand: ${error instanceof Error ? error.message : String(error)}\n`,
  )
}
